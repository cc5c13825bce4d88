package dev.mcprace.world;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.SetupException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Where an instance keeps its state: the scratch folder, and any database. */
public interface StateStore {
    /** What {dir} stands for. */
    String location();

    /** Its contents at rest, so that a write in progress is not taken for a torn file. */
    Snapshot snapshot();

    /** Notes the present state. What it gives puts that back under the running server, or else answers false. */
    BooleanSupplier checkpoint();

    /** The first rows of a query that only reads. */
    default List<JsonNode> query(String sql) {
        throw new SetupException("SQL needs --database");
    }

    /** Makes a file or a folder at the top, of these files, in place of whatever has its name. */
    void put(String name, Map<String, byte[]> files);
}
