#include <cstdio>
#include <cstring>
using namespace std;

int main() {
    static char seen[2000001];
    int t, n;
    for (scanf("%d", &t); t-- && scanf("%d", &n);) {
        memset(seen, 0, sizeof seen);
        int different = 0;
        for (int x; n-- && scanf("%d", &x); seen[x] = 1) different += !seen[x];
        printf("%d\n", different);
    }
}
