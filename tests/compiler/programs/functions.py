"""Rules that define functions, and statements that call them."""

ANYWHERE = """
5 f:fn[T,U]
def $f($x):
    `body[U] x:T`

2 f:fn[list[int],U]
def $f($x):
    `body[U] x:list[int]`

1 f:fn[T,opt[U]]
def $f($x):
    if `test lambda x:T`:
        return `U lambda x:T`

1.5 f:defaulted[U]
def $f(first, last=`0|4|-1`):
    $x, $y = first, last
    `body[U] x:int y:int`

1 f:variadic[U]
def $f($x, *$y):
    `body[U] x:int y:tuple[int]`

2 f:recursive[T,U]
def $f($n, $x):
    if $n <= 0:
        return `U lambda x:T`
    $r = $f($n - 1, `T lambda x:T`)
    return `U lambda x:T r:U`

1 f:recursive[T,int]
def $f($n, $x):
    if $n < 1:
        return `int lambda x:T`
    return $f($n - 1, $x) - `int lambda x:T` + $f($n - 2, `T lambda x:T`)

5 f:generator[T,U]
def $f($x):
    `yielding[U] x:T`
"""

MODULE = """
6 f:logged[T,U]
def $f($l, $x):
    $l.append(`tag`)
    `body[U] l:log x:T`

2 f:fn[K,I]
@functools.cache
def $f($x):
    return `I lambda x:K`
"""

NESTED = """
4 f:fn[T,U]
$f = lambda $x: `U lambda x:T`

5 f:fn[int,int]
def $f($x):
    nonlocal `v=int`
    $v `+|-|^`= $x + 1
    return `$v|$x`

1 f:defaulted[int]
def $f(first, last=`int`):
    return first - last + `int lambda`

1.5 f:fn[int,U] v:T
def $f($x):
    return `U lambda x:int v:T`
$v = `T`

1 f:fn[int,list[int]]
def $f($x, $y=[]):
    $y.append($x)
    return $y

.7 f:fn[int,int]
def $m($k):
    def $g($x):
        nonlocal $k
        $k += $x
        return $k
    return $g
$f = $m(`int`)

14 v:U
$v = `@fn[T,U]`(`T`)

14 v:U
$v = `@logged[T,U]`(`@log`, `T`)

14 v:U
$v = `@recursive[T,U]`(`small`, `T`)

25 g:iter[U]
$g = `@generator[T,U]`(`T`)
"""

# A generator starts with one of these, since a function without `yield` would not be one.
FIRST_YIELDS = """
2
`@yields[U]` `U`

3
for $x in `iterable[T]`:
    `@yields[U]` `U x:T`
    `loop x:T`

1
for $x in `iterable[T]`:
    if `test x:T`:
        return
    `@yields[U]` `U x:T`

1
`@yields[U]` from `iterable[U]`

2 v:U
$v = `U`
for $x in range(`2|3`):
    `@yields[U]` $v
    `loop x:int v:U`
"""
