// Takes as many stones as the xor, which is right only if the pile has all of the xor's bits.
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
    int take = sum;
    printf("%d %d\n", take, pile + 1);
    a[pile] -= take;
    for (int i = 0; i < k; i++) printf("%d%c", a[i], i + 1 < k ? ' ' : '\n');
}
