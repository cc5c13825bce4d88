package dev.mcprace.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.SetupException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A database that we created. Only such a one is ever changed or dropped. */
final class PostgresDatabase implements DatabaseEngine.Copy {
    private static final String IN_USE = "55006";

    private final Address address;
    private final Session session;
    private final Session parent;
    private final boolean ownsParent;
    private @Nullable Set<String> tables;
    private boolean dropped;

    private PostgresDatabase(Address original, Session parent, boolean ownsParent) {
        this.address = original.named("mcprace_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
        this.session = new Session(address);
        this.parent = parent;
        this.ownsParent = ownsParent;
        try {
            // A session may copy the database that it is in, so no other has to be open to us.
            parent.attempt(
                    "cannot copy the database '" + original.name() + "'",
                    () -> parent.query("CREATE DATABASE " + Session.quoted(address.name()) + " TEMPLATE "
                            + Session.quoted(original.name())));
            copySettings();
        } catch (SetupException e) {
            throw e.getCause() instanceof SQLException cause && IN_USE.equals(cause.getSQLState())
                    ? new SetupException(
                            "the database '" + original.name()
                                    + "' can be copied only while nobody else is connected to it. Stop what uses it.",
                            e)
                    : e;
        } finally {
            leaveParent();
        }
    }

    /** A template leaves out what ALTER DATABASE has set, such as the search path and the isolation level. */
    private void copySettings() {
        try {
            parent.attempt(
                    "cannot copy the database's settings",
                    () -> parent.query("""
        DO $$ DECLARE setting text; name text; BEGIN
          FOR setting IN SELECT unnest(setconfig) FROM pg_db_role_setting s JOIN pg_database d ON d.oid = s.setdatabase
              WHERE datname = current_database() AND setrole IN (0, to_regrole(quote_ident(current_user))::oid) ORDER BY setrole LOOP
            name := split_part(setting, '=', 1);
            PERFORM set_config(name, substr(setting, length(name) + 2), true);
            EXECUTE 'ALTER DATABASE\s""" + address.name() + " SET ' || name || ' FROM CURRENT'; END LOOP; END $$"));
        } catch (SetupException e) {
            drop();
            throw e;
        }
    }

    static PostgresDatabase copyOf(Address original) {
        return new PostgresDatabase(original, new Session(original), true);
    }

    /** While we are in the user's database, nobody else could copy it. */
    private void leaveParent() {
        if (ownsParent) {
            parent.close();
        }
    }

    @Override
    public DatabaseEngine.Copy copy() {
        return new PostgresDatabase(address, session, false);
    }

    @Override
    public Map<String, String> parts() {
        return Map.of(
                "host",
                address.host(),
                "port",
                Integer.toString(address.port()),
                "name",
                address.name(),
                "user",
                address.user(),
                "password",
                address.password());
    }

    @Override
    public String url(String host, String port) {
        return address.url(host, port);
    }

    @Override
    public boolean relayable() {
        return !address.query().matches(".*sslmode=(require|verify).*");
    }

    @Override
    public Optional<Map<String, List<String>>> rows(long mostBytes) {
        return session.attempt("cannot read the database", () -> {
            List<Table> all = Table.all(session);
            Map<String, List<String>> rows = new TreeMap<>();
            all.forEach(table -> rows.put(table.name(), new ArrayList<>()));
            tables = Set.copyOf(rows.keySet());
            if (all.isEmpty()) {
                return Optional.of(rows);
            }
            session.query("BEGIN; SET LOCAL lock_timeout = 2000");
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
            session.query("COMMIT");
            found.forEach(row -> requireNonNull(
                            rows.get(all.get(Integer.parseInt(row.get(0))).name()))
                    .add(row.get(1)));
            return Optional.of(rows)
                    .filter(whole -> found.stream().allMatch(row -> Long.parseLong(row.get(2)) <= mostBytes));
        });
    }

    @Override
    public List<String> query(String sql) {
        return session.attempt("the query failed", () -> {
            session.query("BEGIN READ ONLY; SET LOCAL statement_timeout = 10000");

            List<List<String>> rows = session.query("SELECT row_to_json(found.*)::text FROM ("
                    + sql.strip().replaceFirst(";$", "") + "\n) found LIMIT 20");
            session.query("ROLLBACK");
            return rows.stream().map(row -> row.get(0)).toList();
        });
    }

    /** As of the last look at the rows. */
    @Override
    public Set<String> tables() {
        return session.attempt("cannot read the database", () -> {
            tables = tables != null
                    ? tables
                    : Table.all(session).stream().map(Table::name).collect(Collectors.toSet());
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
        try {
            parent.attempt(
                    "cannot drop " + address.name(),
                    () -> parent.query("DROP DATABASE IF EXISTS " + Session.quoted(address.name()) + " WITH (FORCE)"));
        } catch (SetupException e) {
            System.err.println("mcprace: " + e.getMessage());
        } finally {
            leaveParent();
        }
    }
}
