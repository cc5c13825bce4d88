package dev.mcprace.postgres;

import dev.mcprace.base.SetupException;
import java.sql.Connection;
import java.sql.PreparedStatement;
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

    static final String DENIED = "42501";

    private final Address address;
    private final boolean admin;
    private @Nullable Connection connection;

    /** @param admin whether it acts as the administrator among the {@link Roles} */
    Session(Address address, boolean admin) {
        this.address = address;
        this.admin = admin;
    }

    Address address() {
        return address;
    }

    /** With the same rights. */
    Session to(Address other) {
        return new Session(other, admin);
    }

    static String quoted(String name) {
        return "\"" + name.replace("\"", "\"\"") + "\"";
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

    /** Each row of the result, if there is one, as text. */
    List<List<String>> query(String sql, Object... parameters) throws SQLException {
        if (connection == null) {
            connection = address.connect();
            if (admin) {
                try (java.sql.Statement statement = connection.createStatement()) {
                    statement.execute("SET ROLE " + Roles.ADMIN);
                }
            }
        }
        // In a plain statement, a question mark is an operator.
        try (java.sql.Statement statement =
                parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                ((PreparedStatement) statement).setObject(i + 1, parameters[i]);
            }
            boolean hasRows =
                    statement instanceof PreparedStatement prepared ? prepared.execute() : statement.execute(sql);
            List<List<String>> rows = new ArrayList<>();
            for (ResultSet result = hasRows ? statement.getResultSet() : null; result != null && result.next(); ) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(result.getString(column), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    String value(String sql) throws SQLException {
        return query(sql).get(0).get(0);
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
