// Pasted at the end of each Java file in which edits are tried. See repair/counting.rs and
// repair/shared_jvm.rs.
class Count {
    private static final String SHARED_CHOICE = System.getProperty("grader.edit");
    static final int CHOICE = Integer.parseInt(SHARED_CHOICE != null ? SHARED_CHOICE : System.getenv("GRADER_EDIT"));
    private static int steps = Integer.parseInt(System.getenv("GRADER_STEPS"));

    static boolean step() {
        if (--steps < 0) {
            exit(86);
        }
        return false;
    }

    // Replaces System.exit. In a shared JVM it ends only the current run, by throwing the exit code.
    static void exit(int code) {
        if (SHARED_CHOICE == null) {
            System.exit(code);
        }
        throw new Error(Integer.toString(code));
    }

    // Runs `main` once for each edit in GRADER_EDITS, and prints a line with the edit's number, exit
    // code and output. Returns false if `main` should simply run as usual.
    static boolean runEachEdit(String[] arguments) {
        final String edits = System.getenv("GRADER_EDITS");
        if (edits == null || SHARED_CHOICE != null) {
            return false;
        }
        final String name = new Throwable().getStackTrace()[1].getClassName();
        final java.io.PrintStream out = System.out;
        final byte[] input = System.getenv("GRADER_INPUT").getBytes();
        for (String edit : edits.split(",")) {
            final java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();
            System.setProperty("grader.edit", edit);
            System.setIn(new java.io.ByteArrayInputStream(input));
            System.setOut(new java.io.PrintStream(printed));
            System.setErr(System.out);
            final int code = runMain(name, arguments);
            out.println("@@edit " + edit + " " + code + " " + printed.toString().replace('\n', '\037'));
        }
        return true;
    }

    // Runs `main` and returns its exit code. A new class loader gives each run fresh static variables.
    private static int runMain(String name, String[] arguments) {
        try {
            final java.net.URL[] path = {Count.class.getProtectionDomain().getCodeSource().getLocation()};
            final java.lang.reflect.Method main = new java.net.URLClassLoader(path, null).loadClass(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
            return 0;
        } catch (Throwable thrown) {
            final Throwable cause = thrown.getCause();
            return cause != null && cause.getClass() == Error.class ? Integer.parseInt(cause.getMessage()) : 1;
        }
    }
}
