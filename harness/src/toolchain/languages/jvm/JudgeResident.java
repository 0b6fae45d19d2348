import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.*;
import java.lang.reflect.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.*;
import java.util.jar.JarFile;

/**
 * Runs a program on many cases in one JVM: {@code JudgeResident CLASSPATH MAIN}. exec/resident/batch.rs describes
 * the descriptors and the shared memory. Each case gets its own class loader, and so its own statics.
 */
public final class JudgeResident {
    private static final int SOCKET = 100, SHARED = 101, INPUT = 102, STDIN = 103;
    private static final String[] SETTING = System.getenv("JUDGE_RESIDENT").split(" ");
    private static final boolean IS_GUARDED = SETTING[0].equals("guarded"), IS_WINDOWS = SETTING.length > 1;
    private static final Output STDOUT = new Output(104), STDERR = new Output(105);
    private static final int SHARED_BYTES = 2 << 20, ORDERS = 64, REPLY_BYTES = 16;
    private static final int ORDERED = 0, FINISHED = 8, REPLIES_END = 16;
    private static final long BATCH_NANOS = 10_000_000;
    private static final int UTF8 = 1, CLASS = 7, METHOD = 10;
    private static final int[] BYTES_OF_TAG = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

    /** What these do cannot be undone. */
    private static final Set<String> UNFIT = new HashSet<>(Arrays.asList(
        "addShutdownHook", "loadLibrary", "setSecurityManager", "setAccessible", "inheritedChannel",
        "java/util/TimeZone", "java/util/logging/Logger", "java/util/concurrent/ForkJoinPool"));

    private static final Field CLOSED = field(FileDescriptor.class, "closed");
    private static final Field[] OWNERS = {field(FileDescriptor.class, "parent"), field(FileDescriptor.class, "otherParents")};
    private static final Field[] THREAD_LOCALS = {field(Thread.class, "threadLocals"), field(Thread.class, "inheritableThreadLocals")};
    private static final Field LINE_READER = lineReader();
    /** From Java 25, which also brought {@code IO}, {@code main} need not be public, static or take arguments. */
    private static final boolean HAS_SHORT_MAINS = LINE_READER != null;

    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final Properties PROPERTIES = (Properties) System.getProperties().clone();
    private static final Locale LOCALE = Locale.getDefault();
    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override public void uncaughtException(Thread thread, Throwable error) {
            if (!(error instanceof Exit)) super.uncaughtException(thread, error);
        }
    };
    private static ClassLoader classFiles, library;
    private static FileChannel input, stdin;
    private static volatile boolean isClean = true;

    /** How the current case ended. Whatever is written after that is not its output. */
    private static int code;
    private static volatile boolean hasEnded;

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private JudgeResident() {}

    /** The program's calls of {@code System.exit} come here. */
    public static void exit(int status) throws IOException {
        end(status);
        throw new Exit();
    }

    private static synchronized void end(int status) throws IOException {
        if (hasEnded) return;
        code = IS_WINDOWS ? status : status & 255;
        STDOUT.length = STDOUT.writer.size();
        STDERR.length = STDERR.writer.size();
        hasEnded = true;
    }

    public static void main(String[] arguments) {
        new Thread(THREADS, () -> {
            try {
                serve(arguments);
            } catch (Exception error) {
                error.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }, "main").start();
    }

    private static void serve(String[] arguments) throws Exception {
        String[] classPath = arguments[0].split(File.pathSeparator);
        URL[] places = new URL[classPath.length];
        for (int index = 0; index < places.length; index++) places[index] = new File(classPath[index]).toURI().toURL();
        classFiles = new URLClassLoader(places, null);
        library = new Loader(ClassLoader.getSystemClassLoader().getParent(), true);
        input = new FileOutputStream(descriptor(INPUT)).getChannel();
        stdin = new FileInputStream(descriptor(STDIN)).getChannel();
        ByteBuffer shared = sharedFile().map(FileChannel.MapMode.READ_WRITE, 0, SHARED_BYTES);
        shared.order(ByteOrder.nativeOrder());
        String main = arguments[1].isEmpty() ? mainOf(classPath[0]) : arguments[1];
        FileDescriptor socket = descriptor(SOCKET);
        try (InputStream orders = new FileInputStream(socket); OutputStream news = new FileOutputStream(socket)) {
            for (news.write(0); orders.read() >= 0; news.write(isClean ? 0 : 1)) serveBatch(shared, main);
        }
    }

    /** Only a file that Java has opened both ways can be mapped. */
    private static FileChannel sharedFile() throws IOException {
        if (!IS_WINDOWS) return FileChannel.open(Paths.get("/dev/fd/" + SHARED), READ, WRITE);
        RandomAccessFile any = new RandomAccessFile("NUL", "rw");
        point(any.getFD(), SHARED);
        return any.getChannel();
    }

    private static Set<String> filesHere() {
        return IS_GUARDED ? Collections.emptySet() : new HashSet<>(Arrays.asList(new File(".").list()));
    }

    private static void serveBatch(ByteBuffer shared, String main) throws Exception {
        long batchBegan = System.nanoTime();
        int at = ORDERS;
        Set<String> files = filesHere();
        while (shared.getLong(FINISHED) < shared.getLong(ORDERED) && isClean) {
            int words = shared.getInt(at), size = shared.getInt(at + 4);
            String joined = StandardCharsets.UTF_8.decode(slice(shared, at + 8, words)).toString();
            input.write(slice(shared, at + 8 + words, size), 0);
            input.truncate(size);
            stdin.position(0);
            at += 8 + words + size;

            long began = System.nanoTime();
            run(main, words == 0 ? new String[0] : joined.substring(0, joined.length() - 1).split("\0", -1));
            long now = System.nanoTime();
            if (!filesHere().equals(files)) Runtime.getRuntime().halt(1);
            ByteBuffer reply = shared.duplicate().order(ByteOrder.nativeOrder());
            reply.position((int) shared.getLong(REPLIES_END));
            reply.putInt(code).putInt((int) ((now - began) / 1000)).putInt((int) STDOUT.length).putInt((int) STDERR.length);
            STDOUT.moveInto(reply);
            STDERR.moveInto(reply);
            if (reply.remaining() < REPLY_BYTES) return;
            shared.putLong(REPLIES_END, reply.position()).putLong(FINISHED, shared.getLong(FINISHED) + 1);
            if (now - batchBegan > BATCH_NANOS) return;
        }
    }

    private static void run(String main, String[] arguments) throws Exception {
        System.setIn(new BufferedInputStream(new FileInputStream(unclosable(FileDescriptor.in))));
        System.setOut(printing(FileDescriptor.out));
        System.setErr(printing(FileDescriptor.err));
        hasEnded = false;
        Thread us = Thread.currentThread();
        us.setContextClassLoader(new Loader(library, false));
        Class<?> owner = Class.forName(main, false, us.getContextClassLoader());
        Method entry = entryOf(owner);
        Constructor<?> maker = Modifier.isStatic(entry.getModifiers()) ? null : owner.getDeclaredConstructor();
        if (maker != null) maker.setAccessible(true);
        if (LINE_READER != null) LINE_READER.set(null, null);
        entry.setAccessible(true);
        int status = 1;
        try {
            Object instance = maker == null ? null : maker.newInstance();
            entry.invoke(instance, entry.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
            status = 0;
        } catch (InvocationTargetException error) {
            THREADS.uncaughtException(us, error.getCause());
        } catch (Error error) {
            THREADS.uncaughtException(us, error);
        }
        Thread.interrupted();
        for (Thread running; (running = anotherButDaemons()) != null; ) {
            boolean hadEnded = hasEnded;
            running.join(20);
            if (hadEnded && running.isAlive()) break;
        }
        end(status);

        isClean &= THREADS.activeCount() == 1 && us.getName().equals("main") && us.getUncaughtExceptionHandler() == THREADS;
        for (Field locals : THREAD_LOCALS) locals.set(us, null);
        if (!PROPERTIES.equals(System.getProperties())) System.setProperties((Properties) PROPERTIES.clone());
        Locale.setDefault(LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }

    /** The launcher's choice: a {@code main} that takes the arguments comes before one that does not. */
    private static Method entryOf(Class<?> main) throws NoSuchMethodException {
        if (HAS_SHORT_MAINS) {
            for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
                for (Class<?> owner = main; owner != null; owner = owner.getSuperclass()) {
                    for (Method method : owner.getDeclaredMethods()) {
                        if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)
                            && !Modifier.isPrivate(method.getModifiers())) return method;
                    }
                }
            }
        }
        Method entry = main.getMethod("main", String[].class);
        if (!HAS_SHORT_MAINS && !Modifier.isStatic(entry.getModifiers())) throw new NoSuchMethodException("main");
        return entry;
    }

    /** {@code IO.readln} keeps a reader of the first case's input. */
    private static Field lineReader() {
        try {
            return field(Class.forName("java.lang.IO"), "br");
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static Thread anotherButDaemons() {
        Thread[] threads = new Thread[THREADS.activeCount() + 1];
        for (int index = THREADS.enumerate(threads) - 1; index >= 0; index--) {
            if (!threads[index].isDaemon() && threads[index] != Thread.currentThread()) return threads[index];
        }
        return null;
    }

    private static PrintStream printing(FileDescriptor stream) throws Exception {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(unclosable(stream)), 128), true, "UTF-8");
    }

    /** A file that the program writes. */
    private static final class Output {
        final FileChannel reader, writer;
        long length;

        Output(int number) {
            reader = new FileInputStream(descriptor(number)).getChannel();
            writer = new FileOutputStream(descriptor(number)).getChannel();
        }

        void moveInto(ByteBuffer reply) throws IOException {
            int taken = (int) Math.min(length, reply.remaining());
            if (taken > 0) reader.read(slice(reply, reply.position(), taken), 0);
            reply.position(reply.position() + taken);
            writer.truncate(0);
        }
    }

    private static ByteBuffer slice(ByteBuffer buffer, int start, int size) {
        ByteBuffer part = buffer.duplicate();
        part.limit(start + size).position(start);
        return part.slice();
    }

    private static FileDescriptor descriptor(int number) {
        return point(new FileDescriptor(), number);
    }

    private static FileDescriptor point(FileDescriptor descriptor, int number) {
        try {
            if (IS_WINDOWS) field(FileDescriptor.class, "handle").set(descriptor, Long.valueOf(SETTING[1 + number - SOCKET]));
            else field(FileDescriptor.class, "fd").set(descriptor, number);
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
        return descriptor;
    }

    /** Java closes no descriptor that is marked as closed. Nor may it keep every stream that it has had. */
    private static FileDescriptor unclosable(FileDescriptor stream) throws IllegalAccessException {
        CLOSED.set(stream, true);
        for (Field owners : OWNERS) owners.set(stream, null);
        return stream;
    }

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException error) {
            throw new IllegalStateException(error);
        }
    }

    private static String mainOf(String jar) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            return file.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    /** Kotlin's library has no state outside `kotlin.io`, so the rest of it is loaded only once. */
    private static final class Loader extends ClassLoader {
        private final boolean isLibrary;

        Loader(ClassLoader parent, boolean isLibrary) {
            super(parent);
            this.isLibrary = isLibrary;
        }

        @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(JudgeResident.class.getName())) return JudgeResident.class;
            boolean isOfLibrary = name.startsWith("kotlin.") && !name.startsWith("kotlin.io.");
            byte[] bytes = name.startsWith("java.") || isOfLibrary != isLibrary ? null : bytesOf(name, isLibrary);
            if (bytes == null) return getParent().loadClass(name);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static synchronized byte[] bytesOf(String name, boolean isLibrary) {
        if (!CLASSES.containsKey(name)) {
            try (InputStream file = classFiles.getResourceAsStream(name.replace('.', '/') + ".class")) {
                CLASSES.put(name, file == null ? null : isLibrary ? file.readAllBytes() : redirected(file.readAllBytes()));
            } catch (IOException error) {
                Runtime.getRuntime().halt(1);
            }
        }
        return CLASSES.get(name);
    }

    /** Points a class's references to {@code System.exit} at us. The layout is that of JVMS 4.4. */
    private static byte[] redirected(byte[] original) throws IOException {
        ByteBuffer pool = ByteBuffer.wrap(original.clone());
        int count = pool.getChar(8), at = 10;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            int tag = pool.get(at);
            starts[index] = at;
            if (tag == UTF8) texts[index] = new String(original, at + 3, pool.getChar(at + 1), StandardCharsets.UTF_8);
            if (UNFIT.contains(texts[index])) throw new IOException(texts[index]);
            at += tag == UTF8 ? 3 + pool.getChar(at + 1) : BYTES_OF_TAG[tag];
            if (BYTES_OF_TAG[tag] == 9) index++; // A long or a double takes two places.
        }
        for (int start : starts) {
            if (start == 0 || pool.get(start) != METHOD) continue;
            String owner = texts[pool.getChar(starts[pool.getChar(start + 1)] + 1)];
            String method = texts[pool.getChar(starts[pool.getChar(start + 3)] + 1)];
            if (owner.equals("java/lang/System") && method.equals("exit")) pool.putChar(start + 1, (char) (count + 1));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream copy = new DataOutputStream(bytes);
        copy.write(pool.putChar(8, (char) (count + 2)).array(), 0, at);
        copy.writeByte(UTF8);
        copy.writeUTF(JudgeResident.class.getName());
        copy.writeByte(CLASS);
        copy.writeChar(count);
        copy.write(original, at, original.length - at);
        return bytes.toByteArray();
    }
}
