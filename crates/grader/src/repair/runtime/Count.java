// Pasted at the end of each Java file in which edits are tried. See repair/counting.rs.
class Count {
    static final int CHOICE = Integer.parseInt(System.getenv("GRADER_EDIT"));
    private static int steps = Integer.parseInt(System.getenv("GRADER_STEPS"));

    static boolean step() {
        if (--steps < 0) {
            Runtime.getRuntime().halt(86);
        }
        return false;
    }
}
