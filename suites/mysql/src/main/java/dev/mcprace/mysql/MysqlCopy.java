package dev.mcprace.mysql;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.Accesses;
import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.SqlStatement;
import dev.mcprace.backend.Store;
import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database on the server that we started. Only such a one is ever changed. */
final class MysqlCopy implements DatabaseEngine.Copy {
    private static final int MOST_ROWS_FOUND = 20;

    private final Session admin;
    private final Session session;

    MysqlCopy(Session admin, String name, Dump dump) {
        this.admin = admin;
        this.session = new Session(admin.address.at(name, name));
        String failure =
                "cannot fill the database. If yours is of another make or version than this machine's, add --database-image";
        admin.attempt(failure, () -> {
            admin.execute("CREATE DATABASE " + name
                    + (dump.collation().isEmpty() ? "" : " COLLATE " + Session.quoted(dump.collation())));
            // With one user for all, a server that lists every table would show those of other instances.
            admin.execute("CREATE USER " + name + " IDENTIFIED BY " + Session.literal(admin.address.password()));
            admin.execute("GRANT ALL ON `" + name.replace("_", "\\_") + "`.* TO " + name);
            return true;
        });
        session.attempt(failure, () -> dump.putInto(session));
    }

    Address address() {
        return session.address;
    }

    Dump dump() {
        return session.attempt("cannot read the database", () -> Dump.of(session));
    }

    @Override
    public Map<String, String> parts() {
        Address at = address();
        return Map.of(
                "host",
                at.host(),
                "port",
                Integer.toString(at.port()),
                "name",
                at.name(),
                "user",
                at.user(),
                "password",
                at.password());
    }

    @Override
    public String url(String host, String port) {
        return "mysql://" + address().user() + ":" + address().password() + "@" + host + ":" + port + "/"
                + address().name();
    }

    @Override
    public Snapshot.Group group() {
        return Snapshot.Group.TABLE;
    }

    @Override
    public Optional<Map<String, List<String>>> rows(long mostBytes) {
        return session.attempt(
                "cannot read the database",
                () -> session.reading(() -> {
                    Map<String, List<String>> rows = new TreeMap<>();
                    long left = mostBytes;
                    for (Table table : Table.all(session)) {
                        List<String> own = session.column(table.selectJson(), left);
                        rows.put(table.name(), own);
                        left -= own.stream().mapToLong(String::length).sum();
                    }
                    return left < 0 ? Optional.empty() : Optional.of(rows);
                }));
    }

    @Override
    public List<String> query(String sql) {
        return session.attempt(
                "the query failed",
                () -> session.reading(() -> session.query(
                        "SELECT * FROM (" + sql.strip().replaceFirst(";$", "") + "\n) found LIMIT " + MOST_ROWS_FOUND,
                        MysqlCopy::asJson)));
    }

    private static List<String> asJson(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        ResultSetMetaData columns = result.getMetaData();
        while (result.next()) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                String text = result.getString(i);
                // There are no truth values here. A comparison gives a number of one digit.
                boolean truth = columns.getPrecision(i) == 1 && result.getObject(i) instanceof Number;
                row.put(
                        columns.getColumnLabel(i),
                        text == null ? null : truth ? (Object) result.getBoolean(i) : Store.value(text));
            }
            rows.add(Store.row(row));
        }
        return rows;
    }

    @Override
    public BooleanSupplier checkpoint() {
        Dump kept = dump();
        return () -> {
            try {
                return session.attempt(
                        "cannot restore the database", () -> noTransactionIsOpen() && kept.putInto(session));
            } catch (SetupException e) {
                // The server has left a transaction open. A new process on a new copy does the same.
                return false;
            }
        };
    }

    /** Throws if one is. Even one that has only read another table would fail later, on a table that is made anew. */
    private boolean noTransactionIsOpen() throws SQLException {
        List<Table> tables = Table.all(session);
        if (!tables.isEmpty()) {
            session.execute(tables.stream()
                    .map(table -> Session.quoted(table.name()) + " WRITE")
                    .collect(Collectors.joining(", ", "LOCK TABLES ", "")));
            session.execute("UNLOCK TABLES");
        }
        return true;
    }

    @Override
    public void relay(InputStream client, OutputStream back, OutputStream server, Accesses accesses)
            throws IOException {
        new Packets(client, server, sql -> SqlStatement.tell(accesses, sql, this::tables)).relay();
    }

    private Map<String, Set<String>> tables() {
        return session.attempt(
                "cannot read the database",
                () -> session.query("SHOW TABLES").stream()
                        .collect(Collectors.toMap(row -> row.get(0), row -> Set.of(row.get(0)))));
    }

    @Override
    public void drop() {
        session.close();
        try {
            admin.attempt("cannot drop the database", () -> {
                admin.execute("DROP DATABASE IF EXISTS " + address().name());
                admin.execute("DROP USER IF EXISTS " + address().user());
                return true;
            });
        } catch (SetupException locked) {
            // It goes with the server, at the end of the run.
        }
    }
}
