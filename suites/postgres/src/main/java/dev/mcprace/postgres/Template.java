package dev.mcprace.postgres;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.MigrationVariables;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The database that all others of a run are copied from. Nothing may lead from it to real data. */
final class Template implements DatabaseEngine.Template {
    private static final Pattern COPY = Pattern.compile("mcprace_(" + RunStamp.PATTERN + ")_[0-9a-f]+");
    private static final int COUNTING_TRIES = 60;
    private static final String WAYS_OUT = """
            SELECT 'the foreign server ' || quote_ident(srvname) FROM pg_foreign_server
            UNION ALL SELECT 'dblink in ' || p.oid::regproc FROM pg_proc p
              WHERE EXISTS (SELECT FROM pg_extension WHERE extname = 'dblink') AND prosrc ~* '\\mdblink\\w*"?\\s*\\('
            UNION SELECT 'dblink in ' || pg_describe_object(caller.classid, caller.objid, 0) FROM pg_depend caller
              JOIN pg_depend member ON (member.classid, member.objid) = (caller.refclassid, caller.refobjid)
              JOIN pg_extension e ON e.oid = member.refobjid AND member.deptype = 'e' AND extname = 'dblink'
              WHERE caller.deptype = 'n' AND caller.classid IN ('pg_rewrite'::regclass, 'pg_proc'::regclass)
                AND caller.refclassid = 'pg_proc'::regclass""";

    private final Session parent;
    private final boolean ours;
    final PostgresDatabase database;

    /** @param ours whether we started the server, which then has the {@link Roles} */
    Template(Address original, boolean ours) {
        this.parent = new Session(original, ours);
        this.ours = ours;
        try {
            requireSelfContained(parent, "the database '" + original.name() + "'");
            dropCopiesOfDeadRuns(parent);
            this.database = PostgresDatabase.copyOf(parent);
        } finally {
            parent.close();
        }
    }

    @Override
    public Map<String, String> parts() {
        return database.parts();
    }

    @Override
    public String url(String host, String port) {
        return database.url(host, port);
    }

    @Override
    public void redirect(MigrationVariables variables) {
        Redirection.apply(database.session().address(), variables);
    }

    /** A migration that is up to date changes nothing, but it does connect. Older servers count that with a delay. */
    @Override
    public boolean visited() {
        try {
            for (int tries = 0; tries < COUNTING_TRIES; tries++) {
                if (!parent.attempt(
                                "cannot read the database",
                                () -> parent.query(
                                        """
    SELECT 1 FROM pg_stat_database WHERE datname = ?
    AND (numbackends + xact_commit + xact_rollback > 0 OR NOT current_setting('track_counts')::bool)""", database.session().address().name()))
                        .isEmpty()) {
                    return true;
                }
                Threads.sleep(25);
            }
            return false;
        } finally {
            parent.close();
        }
    }

    @Override
    public void seal() {
        Session session = database.session();
        requireSelfContained(session, "after --migrate, the database");
        if (ours) {
            session.attempt("cannot set up the server's role", () -> {
                Roles.demoteServers(session);
                return true;
            });
        }
    }

    @Override
    public DatabaseEngine.Copy copy() {
        return database.copy();
    }

    @Override
    public boolean hasRowPolicies() {
        return database.hasRowPolicies();
    }

    @Override
    public void drop() {
        database.drop();
    }

    private static void requireSelfContained(Session session, String what) {
        List<List<String>> ways = session.attempt(
                "cannot copy the database '" + session.address().name() + "'", () -> session.query(WAYS_OUT));
        if (!ways.isEmpty()) {
            throw new SetupException(
                    what + " has " + ways.get(0).get(0)
                            + ", through which a write to a copy would change real data. Use --database postgres, with a --migrate that makes local tables in its place.");
        }
    }

    /** Without FORCE, so one that somebody is looking at stays. */
    private static void dropCopiesOfDeadRuns(Session parent) {
        for (List<String> row : parent.attempt("cannot list the databases", () -> parent.query("""
                        SELECT datname FROM pg_database d WHERE pg_get_userbyid(datdba) = session_user
                          AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE datid = d.oid AND usesysid IS NOT NULL)"""))) {
            Matcher name = COPY.matcher(row.get(0));
            if (name.matches() && RunStamp.isDead(name.group(1))) {
                try {
                    parent.query("DROP DATABASE IF EXISTS " + Session.quoted(row.get(0)));
                } catch (SQLException inUse) {
                    // The next run tries again.
                }
            }
        }
    }
}
