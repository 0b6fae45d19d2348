#include <cstdio>
using namespace std;

int main() {
    int q;
    scanf("%d", &q);
    int all[500], head = 0, tail = 0;
    for (int kind; q-- && scanf("%d", &kind);) {
        if (kind == 1) scanf("%d", all + tail++);
        else printf("%d\n", head < tail ? all[head++] : 0);
    }
}
