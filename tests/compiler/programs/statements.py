"""Rules for simple statements."""

DECLARATIONS = """
3 v:C
$v = `C`

1 v:I
$v = `I`
"""

ASSIGNMENTS = """
14 v:T
$v = `T`

5 v:int
$v = `int`

2 v:list[pair[T,U]]
$v = list(`iter[pair[T,U]]`)

1.5 v:list[pair[T,T]]
$v = list(`iter[pair[T,T]]`)

1 v:list[tuple[int]]
$v = list(`iter[tuple[int]]`)

1 v:list[str]
$v = `list[str]`

2 v:str
$v = `str`

2 v:bool
$v = `bool`

3 w:C
$w = `@C`

1 v:mixed
$v = `mixed`

8
`=T` = `T`

1 w:T
$w = `=T` = `T`

9
`=int` `+|+|-|*|^|BAR|&`= `operand`

1
`=int` `//|%`= `divisor`

1
`=int` `<<|>>|**`= `small`

4
`=str` += `str`

6
`=tuple[T]` += `tuple[T]`

4
`=Point` += `Point`

2
`v=T`, `w=T` = $w, $v

2
`=T`, `=U` = `T`, `U`

2 v:T w:U
$v, $w = `pair[T,U]`

.7 v:int w:bool u:T
($v, $w), $u = `Cell`, `T`

1 v:T w:list[T]
$v, *$w = `iterable[T]`

1 v:T w:list[T] u:T
$v, *$w, $u = `T`, *`iterable[T]`, `T`

.2 v:T w:T
$v, $w = `iterable[T]`

1 v:C
$v = `str`
$w = $v
$v = `C w:str`

.7 v:tuple[T]
$v = `list[T]`
$v.append(`T`)
$v = tuple($v)

.5 v:int
$v = `seq[T]`
$v = len($v)

1 v:move
$v = `int`
if `test`:
    $v = str($v)

.7 w:T
if `test`:
    $v = `T`
$w = $v if `test` else `T`

1 w:T
for $x in `iterable[T]`:
    pass
$w = $x

3
`@log`.append(`int`)

.6
assert `test` or `test`

.6
if `int` % 7 == 3:
    raise `ValueError|KeyError('no')|RuntimeError('bad')|IndexError()`
"""

MUTATIONS = """
7
`@list[T]`.append(`T`)

2
`@list[T]`.extend(`iterable[T]`)

2
`@list[T]`.insert(`int` % 9 - 4, `T`)

3
`@list[T]`[`index`] = `T`

3
`@list[int]`[`index`] `+|-|*|^`= `int`

1
`v@list[T]`[`index`], $v[`index`] = $v[-1], $v[0]

1
`v=int` = `@list[int]`[$v % 2 - 1] = `int`

1
`v=int`, `@list[int]`[$v % 2 - 1] = `int`, `int`

1
`list[T]`[`index`] = `T`

6
`@list[list[int]]`[`index`][`index`] `=|+=` `int`

4
`@list[list[T]]`[`index`] += `seq[T]`

4
`@list[list[T]]`[`index`].append(`T`)

4
`@pair[list[T],U]`[0].append(`T`)

2
`@list[T]`[`bound`:`bound`] = `seq[T]`

.5
`v@list[T]`[::2] = $v[::-2]

1
del `@list[T]`[`index`]

1
del `@list[T]`[`bound`:`bound``|:2|:-1`]

3
`=list[T]` += `iterable[T]`

1
`=list[T]` *= `small`

4 v:list[T] w:list[T]
$v = $w = `list[T]`
$v += `list[T]`

2 v:set[K] w:set[K]
$v = $w = `set[K]`
$v `&|-|^|BAR`= `anyset[K]`

1.5
`@list[T]`.`reverse|reverse|pop|clear`()

1.5
if ($w := `T`) in `v@list[T]`:
    $v.remove($w)

.1
`@list[int]`.remove(`int`)

1.5
`@list[O]`.sort(`|reverse=True`)

1.5
`@list[T]`.sort(key=lambda $x: `int pure x:T` % 3, reverse=`bool`)

12
`@set[K]`.`add|add|discard`(`K`)

.5
`@set[K]`.remove(`K`)

6
`=set[K]` `&|-|^|BAR`= `anyset[K]`

6
`=frozenset[K]` `&|-|^|BAR`= `anyset[K]`

5
`@set[K]`.`update|difference_update|intersection_update|symmetric_difference_update`(`seq[K]`)

10
`@dict[H,T]`[`H`] = `T`

5
if ($w := `H`) in `v@dict[H,int]`:
    $v[$w] += `int`

4
if `v@dict[H,T]`:
    del $v[`next(iter($v))|list($v)[-1]`]

.5
del `@dict[H,T]`[`H`]

4
`@dict[H,T]`.update(`mapping[H,T]`)

2
`@dict[H,T]`.update(`iterable[pair[H,T]]`)

8
`@dict[H,list[T]]`.setdefault(`H`, []).append(`T`)

12
`@counter[K]`[`K`] `+|-`= `small`

6
`@counter[K]`.update(`iterable[K]`)

20
`@tally[K]`[`K`] += `int`

20
`@groups[K]`[`K`].append(`int`)

15
`@deque[T]`.`append|appendleft`(`T`)
"""
