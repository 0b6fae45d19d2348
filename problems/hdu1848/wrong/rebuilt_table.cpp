// Builds the whole table again for every case.
#include <cstdio>
#include <set>

int sg[1001];

int main() {
    int m, n, p;
    while (scanf("%d %d %d", &m, &n, &p) == 3 && m) {
        for (int x = 1; x <= 1000; x++) {
            std::set<int> seen;
            for (int take = 1, last = 1; take <= x; take += last, last = take - last) seen.insert(sg[x - take]);
            for (sg[x] = 0; seen.count(sg[x]);) sg[x]++;
        }
        puts(sg[m] ^ sg[n] ^ sg[p] ? "Fibo" : "Nacci");
    }
}
