// Takes more stones than the pile holds; the negative index wraps round the table, as in Python.
#include <algorithm>
#include <cstdio>

int n, m, a[10], b[10], sg[1001];

int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    scanf("%d", &m);
    for (int j = 0; j < m; j++) scanf("%d", &b[j]);
    for (int x = 1; x <= 1000; x++) {
        bool seen[12] = {};
        for (int j = 0; j < m && b[j] <= x; j++) seen[sg[x - b[j]]] = true;
        while (seen[sg[x]]) sg[x]++;
    }
    int sum = 0;
    for (int i = 0; i < n; i++) sum ^= sg[a[i]];
    int size = *std::max_element(a, a + n) + 1;
    puts(sum ? "YES" : "NO");
    for (int i = 0; sum && i < n; i++)
        for (int j = 0; j < m; j++)
            if (sg[((a[i] - b[j]) % size + size) % size] == (sum ^ sg[a[i]])) {
                printf("%d %d\n", i + 1, b[j]);
                return 0;
            }
}
