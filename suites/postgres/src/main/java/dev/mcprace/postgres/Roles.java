package dev.mcprace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The two roles of a PostgreSQL that we started. Row security never applies to a superuser, so the server's role is one
 * only while the migration runs. Our own sessions log in as it too, and then switch to the administrator.
 */
final class Roles {
    static final String ADMIN = "mcprace_admin";
    static final String SERVER = "mcprace";

    /** It may act as any role that the migration has made, as it could while it was a superuser. */
    private static final String DEMOTE = """
            DO $$ DECLARE other name; BEGIN
              FOR other IN SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_' AND rolname <> 'mcprace' LOOP
                BEGIN EXECUTE format('GRANT %I TO mcprace', other);
                EXCEPTION WHEN invalid_grant_operation THEN NULL; END;
              END LOOP; END $$;
            ALTER ROLE mcprace NOSUPERUSER NOBYPASSRLS""";

    /**
     * A server that makes its own schema may create any extension. It is a superuser for that one statement, which no
     * other session sees. The lock keeps two servers from changing the role at once.
     */
    private static final String ALLOW_EXTENSIONS = """
            CREATE FUNCTION pg_catalog.mcprace_extension() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
              IF session_user = 'mcprace' THEN
                LOCK pg_catalog.pg_authid IN SHARE ROW EXCLUSIVE MODE;
                IF tg_event = 'ddl_command_start' THEN ALTER ROLE mcprace SUPERUSER; ELSE ALTER ROLE mcprace NOSUPERUSER; END IF;
              END IF; END $$;
            CREATE EVENT TRIGGER mcprace_before_extension ON ddl_command_start WHEN TAG IN ('CREATE EXTENSION')
              EXECUTE FUNCTION pg_catalog.mcprace_extension();
            CREATE EVENT TRIGGER mcprace_after_extension ON ddl_command_end WHEN TAG IN ('CREATE EXTENSION')
              EXECUTE FUNCTION pg_catalog.mcprace_extension()""";

    private Roles() {}

    /** The password is of our making, and needs no quoting. */
    static void createServers(Connection admin, String password) throws SQLException {
        try (Statement statement = admin.createStatement()) {
            statement.execute("CREATE ROLE " + SERVER + " LOGIN SUPERUSER CREATEDB CREATEROLE PASSWORD '" + password
                    + "' IN ROLE " + ADMIN);
        }
    }

    static void demoteServers(Session template) throws SQLException {
        template.query(ALLOW_EXTENSIONS);
        template.query(DEMOTE);
    }
}
