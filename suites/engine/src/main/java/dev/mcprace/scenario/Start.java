package dev.mcprace.scenario;

/**
 * What must hold when a scenario starts.
 *
 * @param cold the process has served nothing yet
 * @param pristine the state is that with which the target starts
 * @param roots our clients declare roots, and give the scratch folder as the only one
 * @param twoProcesses connection 1 goes to a second process on the same folder
 */
public record Start(boolean cold, boolean pristine, boolean roots, boolean twoProcesses) {
    /** On whatever process and state there are. */
    public static final Start ANY = new Start(false, false, false, false);

    public Start cold(boolean wanted) {
        return new Start(wanted, pristine, roots, twoProcesses);
    }

    public Start pristine(boolean wanted) {
        return new Start(cold, wanted, roots, twoProcesses);
    }

    public Start roots(boolean wanted) {
        return new Start(cold, pristine, wanted, twoProcesses);
    }

    public Start twoProcesses(boolean wanted) {
        return new Start(cold, pristine, roots, wanted);
    }
}
