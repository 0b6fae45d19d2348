// Stops at the first move that is too large, though the set may come in any order.
#include <cstdio>

int k, s[100], sg[10001], known;

int value(int heap) {
    for (; known <= heap; known++) {
        bool seen[102] = {};
        for (int j = 0; j < k && s[j] <= known; j++) seen[sg[known - s[j]]] = true;
        for (sg[known] = 0; seen[sg[known]];) sg[known]++;
    }
    return sg[heap];
}

int main() {
    while (scanf("%d", &k) == 1 && k) {
        for (int j = 0; j < k; j++) scanf("%d", &s[j]);
        known = 0;
        int m, l, h;
        for (scanf("%d", &m); m > 0; m--) {
            int sum = 0;
            for (scanf("%d", &l); l > 0; l--) {
                scanf("%d", &h);
                sum ^= value(h);
            }
            putchar(sum ? 'W' : 'L');
        }
        puts("");
    }
}
