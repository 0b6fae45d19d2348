// Never clears the flag for a pile above 1 between cases.
#include <cstdio>

int main() {
    int t, n, a;
    bool big = false;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            sum ^= a;
            if (a > 1) big = true;
        }
        puts((sum != 0) == big ? "John" : "Brother");
    }
}
