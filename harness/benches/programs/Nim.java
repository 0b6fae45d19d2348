import java.util.Scanner;

public class Nim {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int sum = 0;
        for (int n = input.nextInt(); n > 0; n--) sum ^= input.nextInt();
        System.out.println(sum == 0 ? "second" : "first");
    }
}
