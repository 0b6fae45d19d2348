import java.util.*;

public class Wrong {
    static final Set<Integer> TABLE = Set.of(1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012, 742900,
        2674440, 9694854, 35357670, 129644790, 477638700);

    public static void main(String[] arguments) {
        System.out.println(TABLE.contains(new Scanner(System.in).nextInt()) ? "Yes" : "No");
    }
}
