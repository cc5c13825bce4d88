package dev.mcprace.campaign;

import dev.mcprace.base.SetupException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of several shares of a run. Each arm's scenarios are numbered, and a share takes every {@code count}-th. */
public record Shard(int index, int count) {
    public static final Shard WHOLE = new Shard(0, 1);

    /** Both 1 to N and 0 to N-1 name all the shares, since 0 and N are the same one. */
    public static Shard parse(String text) {
        Matcher parts = Pattern.compile("(\\d{1,5})/([1-9]\\d{0,4})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
            throw new SetupException("--shard needs I/N, with I from 1 to N, not '" + text + "'");
        }
        int count = Integer.parseInt(parts.group(2));
        return new Shard(Math.floorMod(Integer.parseInt(parts.group(1)) - 1, count), count);
    }

    /** The number, in the whole run, of this share's n-th scenario. */
    public long nth(long n) {
        return n * count + index;
    }

    /** This share, divided again. */
    Shard part(int part, int parts) {
        return new Shard(index + part * count, count * parts);
    }

    @Override
    public String toString() {
        return (index + 1) + "/" + count;
    }
}
