package dev.mcprace.mysql;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.SetupException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Our own connection to a database, which is opened when it is first needed and again after a failure. */
final class Session {
    interface Work<T> {
        T run() throws SQLException;
    }

    interface Reading<T> {
        T from(ResultSet result) throws SQLException;
    }

    final Address address;
    private java.sql.@Nullable Connection connection;

    Session(Address address) {
        this.address = address;
    }

    static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** A lock that the server under test has left must not keep us waiting. */
    Session open() throws SQLException {
        if (connection == null) {
            connection = address.connect();
            execute(
                    "SET SESSION time_zone = '+00:00', foreign_key_checks = 0, lock_wait_timeout = 1, sql_mode = 'NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
        }
        return this;
    }

    /** A failure is a SetupException that begins with these words. */
    synchronized <T> T attempt(String what, Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            close();
            throw new SetupException(what + ": " + e.getMessage(), e);
        }
    }

    /** At one moment, and with no way to write. */
    <T> T reading(Work<T> work) throws SQLException {
        execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
        try {
            return work.run();
        } finally {
            execute("ROLLBACK");
        }
    }

    void execute(String sql) throws SQLException {
        try (java.sql.Statement statement = requireNonNull(open().connection).createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The rows are streamed, so a reading that has seen enough need not hold the rest. */
    <T> T query(String sql, Reading<T> reading) throws SQLException {
        try (java.sql.Statement statement = requireNonNull(open().connection).createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(1000);
            return reading.from(statement.executeQuery(sql));
        }
    }

    /** Each row as text. */
    List<List<String>> query(String sql) throws SQLException {
        return query(sql, result -> {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(result.getString(column), ""));
                }
                rows.add(row);
            }
            return rows;
        });
    }

    /** The first column of each row, until more than this many characters have come. */
    List<String> column(String sql, long mostChars) throws SQLException {
        return query(sql, result -> {
            List<String> values = new ArrayList<>();
            for (long left = mostChars;
                    left >= 0 && result.next();
                    left -= values.get(values.size() - 1).length()) {
                values.add(result.getString(1));
            }
            return values;
        });
    }

    synchronized void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException gone) {
            // It has ended already.
        }
        connection = null;
    }
}
