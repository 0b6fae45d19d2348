// Assumes that reversing the last move's result reverses the winner of every position.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            sum ^= a;
        }
        puts(sum == 0 ? "John" : "Brother");
    }
}
