// Moves in the largest pile that has a winning move, not in the first.
#include <cstdio>

int k, a[500000];

int main() {
    int sum = 0;
    scanf("%d", &k);
    for (int i = 0; i < k; i++) {
        scanf("%d", &a[i]);
        sum ^= a[i];
    }
    if (sum == 0) {
        puts("lose");
        return 0;
    }
    int pile = 0;
    while ((a[pile] ^ sum) > a[pile]) pile++;
    for (int i = pile; i < k; i++)
        if ((a[i] ^ sum) < a[i] && a[i] > a[pile]) pile = i;
    int take = a[pile] - (a[pile] ^ sum);
    printf("%d %d\n", take, pile + 1);
    a[pile] -= take;
    for (int i = 0; i < k; i++) printf("%d%c", a[i], i + 1 < k ? ' ' : '\n');
}
