package gradertrace;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The runtime of an instrumented Java program. trace/events.rs describes the events. */
public final class Trace {
    private static final int MOST_EVENTS = 1;
    private static final int MOST_SITES = 1;
    private static final int TURNS_FOR_EACH_EVENT = 100;
    private static final int WRITE = 1;
    private static final int TABLE = 2;

    /** The latest array access at one site (a place in the student's source). */
    private static final class Use {
        int mode;
        int first;
        int second;
        boolean hasSecond;
        boolean isOutside;
        Object array;
        Object before;

        Object value() {
            if (isOutside) {
                return "?";
            }
            Object item = Array.get(array, first);
            return number(hasSecond ? Array.get(item, second) : item);
        }
    }

    private static final Use[] USES = new Use[MOST_SITES];
    private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);
    private static int events;
    private static int turns;

    private Trace() {}

    private static synchronized void print(Object... fields) {
        StringBuilder line = new StringBuilder("\036");
        for (Object field : fields) {
            line.append(field).append(' ');
        }
        try {
            ERRORS.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
        if (++events == MOST_EVENTS) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static long number(Object value) {
        if (value instanceof Number) {
            return ((Number) value).longValue();
        }
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        if (value instanceof String || value instanceof Character || value instanceof Enum) {
            return value.toString().hashCode();
        }
        return value == null ? 0 : 1;
    }

    private static void printUse(int site, String letter, Object after) {
        Use use = USES[site];
        Object second = use.hasSecond ? (Object) use.second : "-";
        print(letter, site, System.identityHashCode(use.array), use.first, second, use.before, after);
    }

    private static void report(int site) {
        Use use = USES[site];
        if (use.mode != TABLE || use.isOutside) {
            use.before = use.value();
            if (use.mode != WRITE) {
                printUse(site, "r", "");
            }
        }
    }

    /** Records the first index of an array access. Returns that index, or 0 if it is out of range. */
    public static int first(int site, int mode, Object array, int index) {
        Use use = new Use();
        use.mode = mode;
        use.array = array;
        use.first = index;
        use.isOutside = index < 0 || index >= Array.getLength(array);
        USES[site] = use;
        return row(site);
    }

    public static int only(int site, int mode, Object array, int index) {
        first(site, mode, array, index);
        report(site);
        return row(site);
    }

    public static int second(int site, int index) {
        Use use = USES[site];
        use.second = index;
        use.hasSecond = true;
        use.isOutside |= index < 0 || index >= Array.getLength(Array.get(use.array, row(site)));
        report(site);
        return column(site);
    }

    public static boolean isInside(int site) {
        return !USES[site].isOutside;
    }

    public static int row(int site) {
        return isInside(site) ? USES[site].first : 0;
    }

    public static int column(int site) {
        return isInside(site) ? USES[site].second : 0;
    }

    private static boolean isTaken(int site) {
        return !isInside(site) && USES[site].mode != TABLE;
    }

    public static boolean read(int site, boolean cell) {
        return isTaken(site) ? true : cell;
    }

    public static byte read(int site, byte cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static char read(int site, char cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static short read(int site, short cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static int read(int site, int cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static long read(int site, long cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static float read(int site, float cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static double read(int site, double cell) {
        return isTaken(site) ? 1 : cell;
    }

    public static <T> T read(int site, T cell) {
        return cell;
    }

    /** Discards the value of an out-of-range write. It is still evaluated, for its side effects. */
    public static void ignore(Object value) {}

    public static void wrote(int site) {
        printUse(site, "w", USES[site].value());
    }

    /** Reports an item that is added to a collection, if it has one or two integers. Returns it. */
    public static <T> T added(int site, Object list, T item) {
        List<Object> numbers = list instanceof Collection ? numbersIn(item) : new ArrayList<>();
        if (numbers.size() == 1 || numbers.size() == 2) {
            print("a", site, ((Collection<?>) list).size(), numbers.get(0), numbers.size() == 2 ? numbers.get(1) : "-");
        }
        return item;
    }

    private static List<Object> numbersIn(Object item) {
        List<Object> numbers = new ArrayList<>();
        if (item instanceof Integer) {
            numbers.add(item);
        } else if (item instanceof Collection) {
            numbers.addAll((Collection<?>) item);
        } else if (item instanceof int[]) {
            for (int number : (int[]) item) {
                numbers.add(number);
            }
        } else if (item instanceof String) {
            for (String word : ((String) item).split("[^-0-9]+")) {
                if (!word.isEmpty()) {
                    numbers.add(word);
                }
            }
        } else if (item != null) {
            addFields(item, numbers);
        }
        return numbers;
    }

    private static void addFields(Object item, List<Object> numbers) {
        try {
            for (Field field : item.getClass().getDeclaredFields()) {
                if (field.getType() == int.class && !Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    numbers.add(field.get(item));
                }
            }
        } catch (IllegalAccessException | RuntimeException closedToUs) {
            numbers.clear();
        }
    }

    public static void call(int site, Object[] arguments) {
        List<Object> fields = new ArrayList<>();
        fields.add("c");
        fields.add(site);
        for (Object argument : arguments) {
            boolean isPlain = !(argument instanceof Collection || argument instanceof String);
            List<Object> numbers = isPlain ? numbersIn(argument) : new ArrayList<>();
            // Allow four numbers, because an object may have other fields besides its coordinates.
            fields.addAll(numbers.size() <= 4 ? numbers : new ArrayList<>());
        }
        print(fields.toArray());
    }

    public static void leave(int site) {
        print("l", site);
    }

    public static boolean returned(int site, boolean value) {
        print("v", site, value ? 1 : 0);
        return value;
    }

    public static int returned(int site, int value) {
        print("v", site, value);
        return value;
    }

    public static void turn() {
        if (++turns % TURNS_FOR_EACH_EVENT == 0) {
            print("t");
        }
    }
}
