"""Rules for branches, loops and patterns.

`break`, `continue`, `return` and `yield` are looked up like variables, where they are allowed.
"""

BRANCHES = """
7
if `test`:
    `block`

4
if `test`:
    `block`
else:
    `block`

1.5
if `test`:
    `block`
elif `test`:
    `block`

2 v:T
if `test`:
    $v = `T`
else:
    `block`
    $v = `T`

5
if `v@opt[T]` is not None:
    $w = $v
    `block w:T`

30
if `test`:
    `@jump`

15
if `test`:
    `@returns[T]` `T`

40
`@yields[T]` `T`

20
`@yields[T]` from `iterable[T]`
"""

LOOPS = """
10
for $x in `iterable[T]`:
    `loop x:T`

4
for $x, $y in `iterable[pair[T,U]]`:
    `loop x:T y:U`

2
for $x, $y in `iter[pair[int,int]]`:
    `@log`.append($x - $y)

3
for $x in `iterable[T]`:
    `loop x:T`
    if `test x:T`:
        break
else:
    `block`

1
for `=T` in `iterable[T]`:
    `loop`

3
$n = 0
while $n < `2|3|4` and `test`:
    $n += 1
    `loop`

1.5
$n = `small`
while ($n := $n - 1) >= 0:
    `loop`
else:
    `block`

1.5
for $n in range(3):
    $x = `@list[T]`
    `loop x:list[T] n:int`

5
while `v@deque[T]`:
    $x = $v.popleft()
    `loop x:T`

3
for $x in `v@list[T]``||[:]`:
    if len($v) < 6 and `test x:T`:
        $v.`append(|insert(0, ``T x:T`)
    `loop x:T`

2
for $x in `iter|reversed`(`v@list[T]`):
    `loop x:T`
    if $v and `test x:T`:
        $v.pop(`|0`)

3
for $x in `v@dict[H,T]`:
    if `test x:H`:
        $v[`H x:H`] = `T`

2 s:int
$s = 0
for $x in ($y for $y in `iterable[int] source` if not $s >> $y % 4 & 1):
    $s |= 1 << $x % 4
    `loop x:int`

25
for $x in `@iter[T]`:
    `loop x:T`
    if `test x:T`:
        break

10 g:iter[T]
$g = `iter[T]`

3 g:iter[T]
$g = (`T each x:U` for $x in `@list[U]`)

1 v:list[list[int]]
$v = list(`iter[list[int]]`)

15 v:list[T]
$v = list(`@iter[T]`)

20 v:opt[T]
$v = next(`@iter[T]`, None)
"""

PATTERNS = """
2
match `int` % 5 - 1:
    case `0|-1|0 BAR 2|True`:
        `block`
    case `(1 BAR 3) as $x|$x` if `test x:int`:
        `block x:int`

1
match `move`:
    case `'pass'|5 BAR 'swap'|str()`:
        `block`
    case int($x):
        `block x:int`

2
match `seq[T]`:
    case `[]|[_]|[_, _, _]`:
        `@log`.append(`tag`)
    case [$x, $y] if `test x:T y:T`:
        `block x:T y:T`
    case `[$x, *$r]|[*$r, $x]|[_, *$r, $x]`:
        `block x:T r:list[T]`

1
match `int` % 3, `bool`:
    case `(0, True)|(1, 1)|(_, False)|(0, _) BAR (2, 0)`:
        `block`
    case ($x, $y):
        `block x:int y:bool`

1
match `opt[Point]`:
    case `None|Point(0, _)|Point(x=1 BAR 2)`:
        `block`
    case `Point($x, $y)|Point(y=$x, x=$y)|($x, $y)` as $p:
        `block x:int y:int p:Point`

1
match `Shape`:
    case `Box(depth=$x)|Square($x)|Box(_, $x)`:
        `block x:int`
    case Shape(size=$y) if `test y:int`:
        `block y:int`

1
match `Color`:
    case Color.`RED|GREEN BAR Color.BLUE|CRIMSON`:
        `block`
    case _:
        `block`

.5
match `str`:
    case `'a' BAR 'ab'|''|[_, *_]`:
        `block`
    case $x:
        `block x:str`

.7
match `pair[int,int]`:
    case (`v=int`, `0|1|_`) if `test`:
        `block`
"""
