"""Rules for containers and iterators.

A `tally` is a `defaultdict(int)` and `groups` a `defaultdict(list)`. A set is an `iterable` only
through `unordered`, which tells the check that the code may stop for its order. A mutable
constant has the type `constant[...]`, which only fills roles that read it.
"""

LITERALS = """
3 list[T] = [`T`, `T`]
3 list[I] = [`I`, `I`, `I`]
3 list[int] = [`int`, `int`, `int`, `int`]
.5 list[T] = [`T`]
.4 list[T] = []
3 tuple[T] = (`T`, `T`)
2 tuple[I] = (`I`, `I`, `I`)
.6 tuple[T] = (`T`,)
.4 tuple[T] = ()
1 pair[T,U] = (`T`, `U`)
4 set[K] = {`K`, `K`, `K`}
1 set[K] = set()
4 frozenset[K] = frozenset({`K`, `K`})
1 frozenset[K] = frozenset()
4 dict[H,T] = {`H`: `T`, `H`: `T`}
1 dict[H,T] = {}
3 counter[K] = Counter(`list[K]`)
1 counter[K] = Counter()
1 tally[K] = defaultdict(int)
1 tally[K] = defaultdict(int, {`K`: `int`})
1 groups[K] = defaultdict(list)
1 groups[K] = defaultdict(list, {`K`: [`int`]})
4 deque[T] = deque(`list[T]`)
.5 deque[T] = deque()
3 range = range(`small` + 1)
1 range = range(`small`, `4|6`)
1 range = range(`small` + 2, `-1|0|-3`, `-1|-2`)
.5 range = range(`v@int`, $v + `3|5`, `1|2|3`)
1 iter[T] = `iter|reversed`(`seq[T]`)
"""

ROLES = """
8 seq[T] = `@list[T]`
6 seq[T] = `@tuple[T]`
8 seq[T] = `@constant[list[T]]`
3 seq[T] = `list[T]`
2 seq[T] = `tuple[T]`
1 seq[int] = `range`
4 anyset[K] = `@set[K]`
4 anyset[K] = `@constant[set[K]]`
2 anyset[K] = `set[K]`
1 anyset[K] = `frozenset[K]`
1 mapping[H,T] = `dict[H,T]`
4 mapping[H,T] = `@dict[H,T]`
4 mapping[H,T] = `@constant[dict[H,T]]`
8 iterable[T] = `seq[T]`
7 iterable[T] = `iter[T]`
15 iterable[T] = `@iter[T]`
5 iterable[T] = `@deque[T]`
2 iterable[int] = `range`
2 iterable[K] = unordered(`anyset[K]`)
2 iterable[int] = unordered({`int`, 8, 1, 3})
4 iterable[H] = `@dict[H,T]`
2 iterable[H] = `@dict[H,T]`.keys()
4 iterable[T] = `@dict[H,T]`.values()
2 iterable[T] = `@constant[dict[H,T]]`.values()
4 iterable[pair[H,T]] = `mapping[H,T]`.items()
15 iterable[pair[K,int]] = `@counter[K]`.items()
9 iterable[int] = `@counter[K]`.values()
9 iterable[K] = `@tally[K]`
15 iterable[list[int]] = `@groups[K]`.values()
3 iterable[str] = `str`
.3 iterable[int] = `Point`
.4 iterable[int] = `Purse`
8 iterable[Color] = Color
8 iterable[Level] = Level
"""

ITERATORS = """
8 iter[T] = (`T each x:U` for $x in `iterable[U] source`)
5 iter[T] = ($x for $x in `iterable[T] source` if `test each x:T`)
2 iter[T] = (`T each x:U` for $x in `iterable[U] source` if `test each x:U`)
1 iter[T] = (`T each x:U y:int` for $x in `iterable[U] source`
      for $y in `iterable[int] each source x:U`)
3 iter[int] = ($x + `=int` for $x in `iterable[int] source`)
2 iter[T] = map(`fn[U,T]`, `iterable[U]`)
.7 iter[T] = map(lambda $x, $y: `T lambda x:U y:int`, `iterable[U]`, `iterable[int]`)
2 iter[T] = filter(`fn[T,bool]`, `iterable[T]`)
.7 iter[T] = filter(None, `iterable[T]`)
1 iter[T] = iter(`iterable[T]`)
1.5 iter[T] = chain(`iterable[T]`, `iterable[T]`)
.7 iter[T] = chain.from_iterable(`iterable[list[T]]`)
1.5 iter[int] = accumulate(`iterable[int]`)
.5 iter[int] = accumulate(`iterable[int]`, `min|max`, initial=`int`)
.5 iter[T] = accumulate(`iterable[T]`, lambda $x, $y: `T lambda x:T y:T`)
40 iter[T] = `@generator[U,T]`(`U`)
12 iter[list[int]] = steps(`iterable[int]`)
8 iter[pair[int,T]] = enumerate(`iterable[T]`)
3 iter[pair[int,T]] = enumerate(`iterable[T]`, `small` - 1)
8 iter[pair[T,U]] = zip(`iterable[T]`, `iterable[U]`)
2 iter[pair[T,U]] = zip(`iterable[T]`, `iterable[U]`, strict=True)
8 iter[pair[T,T]] = zip(`v@iter[T]`, $v)
4 iter[pair[T,U]] = product(`iterable[T]`, `iterable[U]`)
6 iter[pair[T,T]] = `combinations|permutations`(`iterable[T]`, 2)
5 iter[pair[T,T]] = pairwise(`iterable[T]`)
3 iter[tuple[T]] = `combinations|permutations`(`iterable[T]`, `0|1|2|3`)
1 iter[tuple[T]] = permutations(`seq[T]`[:3])
2 iter[tuple[T]] = product(`iterable[T]`, repeat=2)
"""

COLLECTIONS = """
4 list[T] = [`T each x:U` for $x in `iterable[U] source`]
2 list[T] = [`T each x:U` for $x in `iterable[U] source` if `test each x:U`]
2 list[T] = [`T each x:int y:U` for $x, $y in `iter[pair[int,U]] source`]
2 list[T] = [$x for $x in `iterable[T] source` if (`int each x:T`) % 3]
1 list[T] = [$w for $x in `iterable[int] source` if ($w := `T each x:int`)]
1 list[T] = [$y for $x in `iterable[list[T]] source` for $y in $x]
4 list[T] = list(`iterable[T]`)
2 list[T] = `list[T]` + `list[T]`
1 list[T] = `list[T]` * `small`
1 list[T] = [`T`] * (`small` + 1)
2 list[T] = [*`iterable[T]`, `T`]
1 list[T] = [`T`, *`iterable[T]`, *`seq[T]`]
1 list[T] = `list[T]`[`bound`:`bound`]
1 list[T] = `list[T]`[`bound`::`step`]
1 list[T] = `list[T]``[:]|.copy()|[::-1]|[1:]`
2 list[T] = `@constant[list[T]]``[:]|.copy()`
2 list[O] = sorted(`iterable[O]`)
1 list[T] = sorted(`iterable[T]`, key=`fn[T,O]`)
2 list[T] = sorted(`iterable[T]`, key=lambda $x: `int lambda x:T` % 2, reverse=`bool`)
2 list[K] = sorted(`anyset[K]`)
5 list[list[int]] = [[`int`] * `2|3`] * `2|3`
4 list[list[int]] = [[`0|1`] * 2 for $x in range(`2|3`)]
25 list[int] = `@groups[K]`[`K`]
4 list[str] = `str`.split()
6 list[str] = `str`.split(`piece` or ',')
1 list[str] = `str`.split(',', `small`)

4 tuple[T] = tuple(`iterable[T]`)
3 tuple[T] = `tuple[T]` + `tuple[T]`
2 tuple[T] = (*`iterable[T]`, `T`)
1 tuple[T] = `tuple[T]` * `small`
2 tuple[T] = `tuple[T]`[`bound`:`bound`]
1 tuple[T] = `tuple[T]`[:`bound`:`step`]
2 tuple[T] = `v@tuple[T]`[:1] + (`T`,) + $v[2:]
1 tuple[int] = `Purse`.coins
.5 pair[T,U] = `pair[U,T]`[::-1]

3 set[K] = set(`iterable[K]`)
1 set[K] = set(`anyset[K]`)
3 set[K] = {`K each x:T` for $x in `iterable[T] source`}
4 set[K] = `set[K]` `&|-|^|BAR` `anyset[K]`
2 set[K] = `set[K]`.`union|intersection|difference|symmetric_difference`(`seq[K]`)
1 set[K] = {*`anyset[K]`, `K`}
.5 set[K] = `set[K]`.copy()
2 frozenset[K] = frozenset(`iterable[K]`)
1 frozenset[K] = frozenset(`anyset[K]`)
4 frozenset[K] = `frozenset[K]` `&|-|^|BAR` `anyset[K]`
1 frozenset[K] = `frozenset[K]`.`union|intersection|difference`(`seq[K]`)

4 dict[H,T] = {`H each x:U`: `T each x:U` for $x in `iterable[U] source`}
2 dict[H,T] = dict(`iterable[pair[H,T]]`)
2 dict[H,T] = dict(`mapping[H,T]`)
1 dict[H,T] = `dict[H,T]`.copy()
1 dict[H,T] = {$x: `T each x:H y:U` for $x, $y in `mapping[H,U] source`.items()}
4 counter[K] = Counter(`iterable[K]`)
3 deque[T] = deque(`iterable[T]`)
"""
