package dev.mcprace.mysql;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Starts a MariaDB or a MySQL, and makes the template of a run on it. A database of the user's is copied to that server too:
 * on its own, a statement that names it would reach the original.
 */
public final class Mysql implements DatabaseEngine {
    private static final int PORT = 3306;
    private static final String HOST = "127.0.0.1";
    /** For a server whose data is thrown away. Where an option is loose, only one of the two knows it. */
    private static final List<String> SETTINGS = List.of(
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--innodb-file-per-table=0",
            "--loose-innodb-log-file-size=16M",
            "--loose-innodb-use-native-aio=0",
            "--loose-debug-no-sync",
            "--performance-schema=0",
            "--skip-log-bin",
            "--character-set-server=utf8mb4");

    @Override
    public List<String> kinds() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public DatabaseEngine.Template template(Database database, Starter starter) {
        Dump given = database.copied() ? ofUsers(database.location()) : Dump.EMPTY;
        // Any user of this machine can reach loopback.
        String password = IssuedSecrets.add(UUID.randomUUID().toString().replace("-", ""));
        Server server = database.image() == null
                ? startLocally(starter, password)
                : starter.startContainer(database.image(), Map.of("MYSQL_ROOT_PASSWORD", password), PORT);
        Address admin = new Address(HOST, server.port(), "", "root", password, "");
        Session session = server.await(
                () -> new Session(admin).open(),
                e -> e instanceof SQLException failure
                        && String.valueOf(failure.getSQLState()).startsWith("08"));
        return new MysqlTemplate(session, given);
    }

    private static Dump ofUsers(Database.Location url) {
        String password = url.password().isEmpty() ? Objects.toString(System.getenv("MYSQL_PWD"), "") : url.password();
        Session session = new Session(new Address(
                url.host(),
                url.port() == 0 ? PORT : url.port(),
                url.requireName(),
                url.user().isEmpty() ? System.getProperty("user.name") : url.user(),
                IssuedSecrets.add(password),
                url.query()));
        try {
            return session.attempt("cannot copy the database '" + url.name() + "'", () -> {
                // Without that right they are not even listed, and a copy that lacked one could break where the
                // original holds.
                if (session.query("SHOW GRANTS").stream()
                        .noneMatch(grant -> grant.get(0).matches("GRANT (ALL PRIVILEGES|.*\\bTRIGGER\\b.*) ON .*"))) {
                    throw new SetupException("--database: its user cannot see the triggers of '" + url.name()
                            + "'. Grant SELECT, SHOW VIEW and TRIGGER, or load a dump with --migrate.");
                }
                return Dump.of(session);
            });
        } finally {
            session.close();
        }
    }

    private static Server startLocally(Starter starter, String password) {
        Path program = starter.program("mariadbd", "mysqld")
                .orElseThrow(
                        () -> new SetupException(
                                "no MariaDB or MySQL was found: PATH has neither mariadbd nor mysqld. Install it with 'apt install mariadb-server' or 'brew install mariadb', or add --database-image mariadb:11."));
        Path folder = starter.folder("init.sql", """
    CREATE USER IF NOT EXISTS root@'%1$s';
    ALTER USER root@'%1$s' IDENTIFIED BY '%2$s';
    GRANT ALL ON *.* TO root@'%1$s' WITH GRANT OPTION;
    DROP USER IF EXISTS root@localhost;
    """.formatted(HOST, password));
        String data = "--datadir=" + folder.resolve("data");
        starter.run(
                withSettings(starter.program("mariadb-install-db")
                        .map(installer -> List.of(
                                installer.toString(),
                                "--no-defaults",
                                data,
                                "--skip-test-db",
                                "--skip-name-resolve",
                                "--auth-root-authentication-method=socket"))
                        .orElse(List.of(program.toString(), "--no-defaults", data, "--initialize-insecure"))),
                folder);
        return starter.start(
                withSettings(List.of(
                        program.toString(),
                        "--no-defaults",
                        data,
                        "--init-file=" + folder.resolve("init.sql"),
                        "--port=" + TargetSpec.PORT,
                        "--bind-address=" + HOST,
                        "--socket=socket",
                        "--skip-name-resolve",
                        "--loose-mysqlx=0",
                        "--loose-ssl=0",
                        "--max-connections=400")),
                folder);
    }

    private static List<String> withSettings(List<String> command) {
        return Stream.concat(command.stream(), SETTINGS.stream()).toList();
    }
}
