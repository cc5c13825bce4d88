package dev.mcprace.generate;

/** Ways to fill in a schema. A server often wants more than its schema says, so they are tried in turn. */
public enum Style {
    /** Required fields only, with the smallest numbers. */
    BARE,
    /** Also the optional fields that hold free text, which an update needs to have an effect. */
    TEXTS,
    /** The same within optional objects too. */
    NESTED_TEXTS,
    /** Any valid value, defaults and examples included. */
    VARIED,
    /** Defaults, examples, dates and values that the descriptions quote, wherever there are any. */
    SUGGESTED,
    /** Every free string is a new path under {dir}. */
    ALL_PATHS,
    /** Paths are {dir} itself. */
    FOLDER,
    /** Paths are relative. */
    RELATIVE
}
