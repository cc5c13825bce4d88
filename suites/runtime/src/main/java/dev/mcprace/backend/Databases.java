package dev.mcprace.backend;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the user's sources, images and migration together. */
public final class Databases {
    /** That of an image whose name says nothing, such as pgvector's. */
    private static final String USUAL_KIND = "postgres";

    private Databases() {}

    /** An image serves the source of its own kind. One of no known kind serves the first that has none. */
    public static List<Database> of(List<String> sources, List<String> images, @Nullable String migrate) {
        List<Database> all = new ArrayList<>(
                sources.stream().map(source -> new Database(source, null, null)).toList());
        for (String image : images) {
            Optional<String> kind = DatabaseEngine.find(
                            image.replaceFirst(".*/", "").replaceFirst("[-:@].*", ""))
                    .map(engine -> engine.kinds().get(0));
            Optional<Database> served = all.stream()
                    .filter(one ->
                            one.image() == null && kind.map(kindOf(one)::equals).orElse(true))
                    .findFirst();
            served.ifPresentOrElse(
                    one -> all.set(all.indexOf(one), new Database(one.source(), image, null)),
                    () -> all.add(new Database(kind.orElse(USUAL_KIND), image, null)));
        }
        if (all.stream().map(Databases::kindOf).distinct().count() < all.size()) {
            throw new SetupException("give only one --database of each kind");
        }
        if (migrate != null && all.isEmpty()) {
            throw new SetupException("--migrate needs --database or --database-image");
        }
        return Database.migrated(all, migrate);
    }

    /** Its engine's own name. */
    public static String kindOf(Database database) {
        return DatabaseEngine.of(database).kinds().get(0);
    }
}
