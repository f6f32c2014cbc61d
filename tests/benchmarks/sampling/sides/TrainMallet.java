import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.topics.TopicAssignment;
import cc.mallet.types.Alphabet;
import cc.mallet.types.FeatureSequence;
import cc.mallet.types.Instance;
import cc.mallet.types.InstanceList;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;

/** MALLET's side. The clock covers the sweeps alone. */
public class TrainMallet extends ParallelTopicModel {
    Path output;
    List<String> kept;
    int sweep;
    long started, spent;

    TrainMallet(int topics, double alphaSum, double beta) {
        super(topics, alphaSum, beta);
    }

    /** MALLET calls this before each sweep, to save its state. */
    @Override
    public void printState(File unused) throws IOException {
        if (sweep > 0) {
            spent += System.nanoTime() - started;
            if (kept.contains(String.valueOf(sweep))) appendAssignments();
            System.out.println(sweep + " " + spent / 1e9);
        }
        sweep++;
        started = System.nanoTime();
    }

    void appendAssignments() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(2 * totalTokens).order(ByteOrder.LITTLE_ENDIAN);
        for (TopicAssignment book : getData()) {
            int[] topics = book.topicSequence.getFeatures();
            for (int token = 0; token < book.topicSequence.getLength(); token++) {
                bytes.putShort((short) topics[token]);
            }
        }
        Files.write(output, bytes.array(), StandardOpenOption.APPEND);
    }

    static int[] numbers(String folder, String name) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(folder, name));
        IntBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        int[] numbers = new int[buffer.remaining()];
        buffer.get(numbers);
        return numbers;
    }

    static InstanceList books(String folder) throws IOException {
        int[] offsets = numbers(folder, "offsets"), words = numbers(folder, "words");
        Alphabet terms = new Alphabet();
        int last = Arrays.stream(words).max().getAsInt();
        for (int word = 0; word <= last; word++) terms.lookupIndex(String.valueOf(word));
        InstanceList books = new InstanceList(terms, null);
        for (int book = 0; book + 1 < offsets.length; book++) {
            int[] text = Arrays.copyOfRange(words, offsets[book], offsets[book + 1]);
            books.add(new Instance(new FeatureSequence(terms, text), null, book, null));
        }
        return books;
    }

    public static void main(String[] arguments) {
        try {
            train(arguments);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static void train(String[] arguments) throws IOException {
        logger.setLevel(Level.WARNING);
        TrainMallet model = new TrainMallet(
            Integer.parseInt(arguments[2]), Double.parseDouble(arguments[3]), Double.parseDouble(arguments[4]));
        model.output = Path.of(arguments[1]);
        model.kept = Arrays.asList(arguments).subList(7, arguments.length);
        model.setNumIterations(Integer.parseInt(arguments[5]));
        model.setRandomSeed(Integer.parseInt(arguments[6]));
        model.setNumThreads(1);
        model.setOptimizeInterval(0);
        model.setTopicDisplay(0, 0);
        model.setSaveState(1, "unused");
        model.printLogLikelihood = false;
        model.addInstances(books(arguments[0]));
        model.estimate();
        model.printState((File) null);
    }
}
