#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    vector<int> child(2 * n);
    for (int i = 1; i < n; i++) {
        int depth = 1, slot = a[i] > a[0];
        for (; child[slot]; depth++) slot = 2 * child[slot] + (a[i] > a[child[slot]]);
        child[slot] = i;
        printf("%d\n", depth);
    }
}
