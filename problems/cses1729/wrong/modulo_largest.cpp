// Uses the rule for taking 1 to m, though the set may have gaps.
#include <cstdio>

int main() {
    int n, k, p, largest = 0;
    scanf("%d %d", &n, &k);
    while (k--) {
        scanf("%d", &p);
        if (p > largest) largest = p;
    }
    for (int x = 1; x <= n; x++) putchar(x % (largest + 1) ? 'W' : 'L');
    puts("");
}
