/* Runs a script that works Duktape's compiler, executor, regular expressions, JSON and collector. */
#include "/usr/share/duktape/duktape.c"
#include <stdio.h>

static const char *script =
    "var out = [];"
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } out.push(fib(17));"
    "var xs = []; for (var i = 0; i < 500; i++) xs.push((i * 7919) % 1009);"
    "xs.sort(function (a, b) { return a - b; }); out.push(xs.slice(0, 8).join(), xs.reduce(function (a, b) { return a + b; }));"
    "out.push(JSON.stringify(JSON.parse('{\"a\":[1,2.5,null,{\"b\":\"\\\\u00e9\"}],\"c\":true}'), null, 1));"
    "out.push('the quick brown fox'.replace(/(\\w+) (\\w+)/g, '$2-$1').toUpperCase().split('-').reverse());"
    "try { null.x; } catch (e) { out.push(e.name); } finally { out.push('finally'); }"
    "out.push((1234.5678).toFixed(2), (255).toString(16), parseFloat('3e-7'), Math.max(1, 9) >>> 1);"
    "var o = Object.create({ get twice() { return this.n * 2; } }); o.n = 21; out.push(o.twice, Object.keys(o));"
    "var bytes = new Uint8Array(16); for (i = 0; i < 16; i++) bytes[i] = i * 37;"
    "out.push(Duktape.enc('base64', bytes), new DataView(bytes.buffer).getInt32(4), encodeURIComponent('a b/\\u20ac'));"
    "out.push(new Date(Date.UTC(2001, 1, 3, 4, 5, 6)).toISOString());"
    "for (i = 0; i < 2000; i++) o = { next: i % 50 ? o : null, text: 'item' + i }; Duktape.gc(); out.push(o.text);"
    "out.join('\\n');";

int main(void) {
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
