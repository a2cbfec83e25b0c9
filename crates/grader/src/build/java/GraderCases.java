// Runs a student's `main` once for each test case, in one JVM. See build/java.rs and
// examine/shared_runs.rs.
//
// The arguments are the student's main class, and then the number of input lines of each test case.
// The JVM stops at the first test case that does anything unusual, such as writing to System.err.
// The grader then runs that test case in a JVM of its own.
final class GraderCases extends java.io.FileInputStream {
    private int linesLeft;

    private GraderCases(int lines) {
        super(java.io.FileDescriptor.in);
        linesLeft = lines;
    }

    @Override
    public int read(byte[] bytes, int offset, int room) throws java.io.IOException {
        if (linesLeft <= 0) {
            java.lang.Runtime.getRuntime().halt(0);
        }
        final int length = super.read(bytes, offset, room);
        for (int place = 0; place < length; place++) {
            linesLeft -= bytes[offset + place] == '\n' ? 1 : 0;
        }
        return length;
    }

    // Does nothing, so that closing a Scanner does not close the input of the next test case.
    @Override
    public void close() {}

    // Class names are fully qualified, because the student may have a class called System or
    // String.
    public static void main(java.lang.String[] arguments) throws java.lang.Exception {
        final java.net.URL[] path = {GraderCases.class.getProtectionDomain().getCodeSource().getLocation()};
        final java.lang.ClassLoader library = java.lang.ClassLoader.getSystemClassLoader().getParent();
        final java.io.PrintStream out = java.lang.System.out;
        for (int place = 1; place < arguments.length; place++) {
            final GraderCases input = new GraderCases(java.lang.Integer.parseInt(arguments[place]));
            final java.io.ByteArrayOutputStream errors = new java.io.ByteArrayOutputStream();
            java.lang.System.setIn(new java.io.BufferedInputStream(input));
            java.lang.System.setErr(new java.io.PrintStream(errors));
            final java.lang.reflect.Method main = new java.net.URLClassLoader(path, library)
                .loadClass(arguments[0])
                .getMethod("main", java.lang.String[].class);
            main.setAccessible(true);
            main.invoke(null, (java.lang.Object) new java.lang.String[0]);
            if (input.linesLeft != 0 || errors.size() > 0 || java.lang.System.out != out) {
                return;
            }
            out.print("\036\036case ended\n");
            out.flush();
        }
    }
}
