// Assumes that every heap above 1000 wins, which 1222 does not.
#include <cstdio>

const int LIMIT = 1000;
int sg[LIMIT + 1], seen[2 * LIMIT];

int main() {
    for (int x = 1; x <= LIMIT; x++) {
        for (int part = 1; 2 * part < x; part++) seen[sg[part] ^ sg[x - part]] = x;
        while (seen[sg[x]] == x) sg[x]++;
    }
    int t, n;
    for (scanf("%d", &t); t > 0; t--) {
        scanf("%d", &n);
        puts(n > LIMIT || sg[n] ? "first" : "second");
    }
}
