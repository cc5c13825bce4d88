package dev.mcprace.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.Accesses;
import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.SqlStatement;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A database that we created. Only such a one is ever changed or dropped. */
final class PostgresDatabase implements DatabaseEngine.Copy {
    private static final String IN_USE = "55006";

    private final Address address;
    private final Session session;
    private final Session parent;
    private final boolean ownsParent;
    /** One for a template and all its copies. */
    private final AtomicBoolean policiesSeen;

    private @Nullable Map<String, Set<String>> tables;
    private List<Table> lastSeen = List.of();
    private boolean dropped;

    private PostgresDatabase(Session parent, boolean ownsParent, AtomicBoolean policiesSeen) {
        Address original = parent.address();
        Address named = original.named("mcprace_" + RunStamp.ours() + "_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()));
        this.parent = parent;
        this.ownsParent = ownsParent;
        this.policiesSeen = policiesSeen;
        try {
            create(parent, named.name());
            try {
                this.address = parent.attempt(
                        "cannot copy the database's settings", () -> DatabaseSettings.copy(parent, named));
            } catch (SetupException e) {
                drop(parent, named.name());
                throw e;
            }
        } finally {
            leaveParent();
        }
        this.session = parent.to(address);
    }

    /** A session may copy the database that it is in, so no other has to be open to us. */
    private static void create(Session parent, String name) {
        Address original = parent.address();
        try {
            parent.attempt(
                    "cannot copy the database '" + original.name() + "'",
                    () -> parent.query("CREATE DATABASE " + Session.quoted(name) + " OWNER "
                            + Session.quoted(original.user()) + " TEMPLATE " + Session.quoted(original.name())));
        } catch (SetupException e) {
            String state = e.getCause() instanceof SQLException cause ? String.valueOf(cause.getSQLState()) : "";
            String only = "the database '" + original.name() + "' can be copied only ";
            throw switch (state) {
                case IN_USE -> new SetupException(only + "while nobody else is connected to it. Stop what uses it.", e);
                case Session.DENIED ->
                    new SetupException(
                            only + "by its owner, who needs CREATEDB, or by a superuser. Give such a user in the URL.",
                            e);
                default -> e;
            };
        }
    }

    static PostgresDatabase copyOf(Session original) {
        return new PostgresDatabase(original, true, new AtomicBoolean());
    }

    Session session() {
        return session;
    }

    /** While we are in the user's database, nobody else could copy it. */
    private void leaveParent() {
        if (ownsParent) {
            parent.close();
        }
    }

    DatabaseEngine.Copy copy() {
        return new PostgresDatabase(session, false, policiesSeen);
    }

    @Override
    public Map<String, String> parts() {
        return address.parts();
    }

    @Override
    public String url(String host, String port) {
        return address.url(host, port);
    }

    @Override
    public boolean relayable() {
        return address.allowsClearText();
    }

    @Override
    public Optional<Map<String, List<String>>> rows(long mostBytes) {
        return session.attempt("cannot read the database", () -> {
            List<Table> all = Table.all(session);
            Map<String, List<String>> rows = new TreeMap<>();
            all.forEach(table -> rows.put(table.name(), new ArrayList<>()));
            if (!all.equals(lastSeen)) {
                tables = null;
                lastSeen = all;
                lookForPolicies();
            }
            if (all.isEmpty()) {
                return Optional.of(rows);
            }
            RowSecurity.beginWithout(session, all);
            session.query("SET LOCAL lock_timeout = 2000");
            // One statement sees one moment.
            List<List<String>> found = session.query(
                    IntStream.range(0, all.size())
                            .mapToObj(i -> "SELECT " + i + " AS t, row_to_json(r.*)::text AS json FROM ONLY "
                                    + all.get(i).sql() + " r")
                            .collect(joining(
                                    " UNION ALL ",
                                    "SELECT * FROM (SELECT *, sum(length(json)) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM (",
                                    ") a) b WHERE total - length(json) <= ?")),
                    mostBytes);
            session.query("ROLLBACK");
            found.forEach(row -> requireNonNull(
                            rows.get(all.get(Integer.parseInt(row.get(0))).name()))
                    .add(row.get(1)));
            return Optional.of(rows)
                    .filter(whole -> found.stream().allMatch(row -> Long.parseLong(row.get(2)) <= mostBytes));
        });
    }

    boolean hasRowPolicies() {
        return session.attempt("cannot read the database", this::lookForPolicies);
    }

    private boolean lookForPolicies() throws SQLException {
        if (!session.query("SELECT 1 FROM pg_policy LIMIT 1").isEmpty()) {
            policiesSeen.set(true);
        }
        return policiesSeen.get();
    }

    @Override
    public List<String> query(String sql) {
        return session.attempt("the query failed", () -> {
            RowSecurity.beginWithout(session, Table.all(session));
            session.query("SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = 10000");
            List<List<String>> rows = session.query("SELECT row_to_json(found.*)::text FROM ("
                    + sql.strip().replaceFirst(";$", "") + "\n) found LIMIT 20");
            session.query("ROLLBACK");
            return rows.stream().map(row -> row.get(0)).toList();
        });
    }

    @Override
    public Snapshot.Group group() {
        return Snapshot.Group.TABLE;
    }

    @Override
    public void relay(InputStream client, OutputStream back, OutputStream server, Accesses accesses)
            throws IOException {
        new Frontend(client, back, server, sql -> SqlStatement.tell(accesses, sql, this::tables)).relay();
    }

    /** For each name that a statement can use, such as a view's, the tables behind it. They are read again when a look at the rows has found other tables. */
    Map<String, Set<String>> tables() {
        return session.attempt("cannot read the database", () -> {
            tables = tables != null ? tables : Table.behindNames(session);
            return tables;
        });
    }

    @Override
    public BooleanSupplier checkpoint() {
        Checkpoint checkpoint = session.attempt("cannot read the database", () -> new Checkpoint(session));
        return () -> {
            try {
                return session.attempt("cannot restore the database", checkpoint::restore);
            } catch (SetupException e) {
                // A new process on a new copy does the same.
                return false;
            }
        };
    }

    @Override
    public synchronized void drop() {
        if (dropped) {
            return;
        }
        dropped = true;
        session.close();
        drop(parent, address.name());
        leaveParent();
    }

    private static void drop(Session parent, String name) {
        try {
            parent.attempt(
                    "cannot drop " + name,
                    () -> parent.query("DROP DATABASE IF EXISTS " + Session.quoted(name) + " WITH (FORCE)"));
        } catch (SetupException e) {
            System.err.println("mcprace: " + e.getMessage());
        }
    }
}
