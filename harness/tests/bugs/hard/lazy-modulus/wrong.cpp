#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    int sum = 0;
    for (int x : a)
        if ((sum += x) > 998244353) sum -= 998244353;
    printf("%d\n", sum);
}
