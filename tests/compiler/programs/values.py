"""Rules for expressions of any type, and for numbers, strings and records."""

# What ends a recursion. `mixed` may hold both a bool and an int, and `move` an int or a string.
LITERALS = """
9 int = `0|1|1|2|2|3|4|5|7|10|(-1)|(-2)|(-7)|63|64|255`
1 int = `big`
1 bool = `True|False`
2 bool = `int` `<|>|>=|!=` `int`
1 str = `'a'|'ab'|'abcab'|'Hi there'|' x,y '|'12'|'-7'|'AB'|'a,b,,c'|'b2'|'aaa'|''`
1 opt[T] = None
2 opt[T] = `T`
3 opt[T] = `T` if `bool` else None
1 move = `int`
1 move = `'pass'|'swap'`
3 move = `int` if `bool` else 'pass'
1 mixed = `bool` if `bool` else `int`
2 Point = Point(`int`, `int`)
1 Point = Point(`int`)
1 Point = Point(y=`int`, x=`int`)
2 Cell = Cell(`int`, `bool`)
1 Cell = Cell(row=`int`)
1 Rank = Rank(`int`)
1 Rank = Rank(name=`str`, major=`int`)
3 Shape = `Shape|Square|Box`(`int`)
1 Shape = Box(depth=`int`, size=`int`)
1 Purse = Purse()
3 Purse = Purse(`tuple[int]`, open=`bool`)
1 Card = Card(`int`, `int`)
1 Color = Color.`RED|GREEN|BLUE|CRIMSON`
1 Level = Level.`NONE|LOW|HIGH`
1 Face = Face.`ACE|TWO|KING`
2 Face = (Face.ACE, Face.TWO, Face.KING)[`int` % 3]
1 Grade = (Grade.GOOD, Grade.FAIR, Grade.POOR)[`int` % 3]
1 Span = Span(`int`, `int`)
1 Bid = Bid(`int`, `int`)
1 Mark = Mark(`int`, `int`)
"""

# Roles that several types can fill. They do not count towards the depth of an expression.
ROLES = """
12 operand = `int`
2 operand = `bool`
.4 operand = `Level`
.5 operand = `mixed`
3 operand = `@mixed`
6 divisor = `1|2|3|5|7|8|(-1)|(-3)|1000003`
4 divisor = `int` or `3|-2`
.5 divisor = `operand`
4 small = `0|1|2|3`
4 small = `int` % `3|4`
1 small = `bool`
6 shift = `small`
3 shift = `7|24|31|32|62|63|64|65|127|128|300`
2 shift = `int` & `7|63|127`
.2 shift = `int`
7 index = `0|-1`
2 index = `int` % 2 - 1
1 index = `bool`
.5 index = `1|2|-2|-3`
.2 index = `int`
3 bound = `0|1|2|-1|-2|5|-9`
2 bound = `int`
.4 bound = `opt[int]`
1 step = `-1|-1|2|-2|3`
.3 step = `int` % 5 - 2 or 1
6 test = `bool`
1.5 test = `operand` `<|<=|!=` `effect` `<|>=|!=` `operand`
1 effect = `int`
4 effect = note(`@log`, `tag`, `int`)
3 effect = `v@list[int]`.pop() if $v else 0
2 effect = (`v=int` := $v + 1)
9 effect = `@fn[int,int]`(`int`)
9 effect = next(`@iter[int]`, 0)
1.5 operand = `effect`
2 index = `effect` % 2 - 1
1 bound = `effect`
2 test = `T`
2 test = `int` `% 2|& 2|% 3`
1 fn[T,U] = lambda $x: `U lambda x:T`
2 fn[T,U] = `@fn[T,U]`
.2 fn[int,int] = abs
.2 fn[int,str] = str
.5 fn[list[int],int] = `len|sum`
.5 fn[str,int] = len
"""

GENERIC = """
5 T = `T` if `test` else `T`
2 T = `T` `and|or` `T`
1 T = `opt[T]` or `T`
4 T = `v@opt[T]` if $v is not None else `T`
1 T = $w if ($w := `opt[T]`) is not None else `T`
1 T = `T w:U` if ($w := `U`) else `T w:U`
9 T = (`=T` := `T`)
12 T = note(`@log`, `tag`, `T`)
1 T = `@log`.append(`int`) or `T`
6 T = push(`@list[T]`, `T`)
2 T = `@list[U]`.append(`U`) or `T`
2 T = (`v=U` := `U`, `T`)[1]
3 T = `@list[T]`.pop()
9 T = `v@list[T]`.pop(`|0|-1`) if $v else `T`
.5 T = `list[T]`.pop(`index`)
20 T = `v@deque[T]`.`pop|popleft`() if $v else `T`
3 T = `@deque[T]`.`pop|popleft`()
8 T = `@deque[T]`[`index`]
3 T = `seq[T]`[`index`]
5 T = `v@list[T]`[`int` % len($v)] if $v else `T`
4 T = `v@tuple[T]`[`int` % len($v)] if $v else `T`
1 T = `pair[T,U]`[`0|-2`]
1 T = `pair[U,T]`[`1|-1`]
.2 T = `mapping[H,T]`[`H`]
1 T = `mapping[H,T]`.get(`H`, `T`)
6 T = `@dict[H,T]`.`get|pop|setdefault`(`H`, `T`)
1 T = `@dict[H,T]`.pop(`H`)
4 T = `v@dict[H,T]`[$w] if ($w := `H`) in $v else `T`
5 T = `@constant[dict[H,T]]`.get(`H`, `T`)
1.5 T = next(`iter[T]`, `T`)
25 T = next(`@iter[T]`, `T`)
4 T = next(`@iter[T]`)
.5 T = `min|max`(`iterable[T]`, key=`fn[T,O]`)
1.5 T = `min|max`(`iterable[T]`, key=`fn[T,int]`, default=`T`)
1 T = `min|max`(`T`, `T`, key=lambda $x: `int lambda x:T` % 2)
2 O = `min|max`(`O`, `O`)
1 O = `min|max`(`iterable[O]`, default=`O`)
.5 O = `min|max`(`seq[O]`)
.5 K = `min|max`(`anyset[K]`, default=`K`)
.6 T = (lambda $x, $y=`int`: `T lambda x:U y:int`)(`U`)
40 T = `@fn[U,T]`(`U`)
40 T = `@logged[U,T]`(`@log`, `U`)
30 T = `@recursive[U,T]`(`small`, `U`)
30 T = `@defaulted[T]`(`int`)
30 T = `@defaulted[T]`(last=`int`, first=`int`)
15 T = `@variadic[T]`(`int`, *`iterable[int]`)
15 T = `@variadic[T]`(`int`, `int`, `int`)
"""

NUMBERS = """
14 int = `operand` `+|+|-|-|*` `operand`
5 int = `operand` `//|%` `divisor`
2 int = `operand` `&|^|BAR` `int`
2 int = `int` `&|^|BAR` `operand`
3 int = `operand` `<<|>>` `shift`
1 int = (`int` << `shift`) & `big`
2 int = `-|-|~|+``int`
.5 int = `-|+``operand`
1 int = `operand` ** `small`
.4 int = pow(`int`, `small`)
.6 int = pow(`int`, abs(`int`), `divisor`)
1 int = `abs|int`(`operand`)
1.5 int = `int`.`bit_count|bit_length`()
.6 int = isqrt(abs(`int`))
.05 int = isqrt(`int`)
.7 int = gcd(`int`, `int`)
1 int = prod(`iterable[int]`)
3 int = sum(`iterable[int]`)
1 int = sum(`iterable[bool]`, `int`)
.7 int = sum(`anyset[int]`)
2 int = len(`seq[T]`)
1 int = len(`@log`)
.7 int = len(`str`)
1 int = len(`anyset[K]`)
1 int = len(`mapping[H,T]`)
8 int = len(`@deque[T]`)
1 int = `seq[T]`.count(`T`)
2 int = `v@list[T]`.index($w) if ($w := `T`) in $v else -1
.1 int = `seq[int]`.index(`int`)
2 int = `v=int` `+|-|*` ($v := `int`) - $v
2 int = `v@list[int]`[-1] - $v.pop() * len($v)
1.5 int = `str`.`count|find|rfind`(`piece`)
.4 int = `str`.`find|rfind|count`(`piece`, `bound`)
.3 int = (`str` + 'ab').index(`piece`)
.6 int = ord((`str` + 'z')[`index`])
.6 int = int(str(`int`) + `''|'0'|' '`)
.4 int = int($w) if ($w := `str`).isdigit() else -1
.05 int = int(`str`)
25 int = `@counter[K]`[`K`]
25 int = `@tally[K]`[`K`]
1 int = $w + 1 if isinstance($w := `move`, int) else len($w)
.1 int = (`int` if `test` else `None|'pass'`) + 1
.1 int = (`Point` if `test` else None).x
.5 int = weigh(`int`, scale=`int`)
.5 int = weigh(second=`int`, first=`int`)
.7 int = weigh(`int`, *`iterable[int]`, `int`)
.4 int = fibonacci(`int` % 9)
1.5 int = `Point`.`x|y|norm|moved().x`
.4 int = `Point`[`index`]
.4 int = `Cell`.row + `Cell`.on
.4 int = `Rank`.major
2 int = `Shape`.`size|sides|area()|score()`
.6 int = `Shape`.`score|unit`(`int`)
.5 int = `Purse`[`int`]
.5 int = `Purse`(`int`)
.3 int = len(`Purse`)
.3 int = `Card`.`face|suit`
.5 int = `Color`.value
.4 int = `Level`.`value|doubled`
2 mixed = `bool` `and|or` `int`
1 mixed = `min|max`(`bool`, `int`)
1 mixed = [`int`, `bool`][`index`]
1 pair[int,int] = divmod(`int`, `divisor`)

8 bool = `operand` `<|<=|>|>=|==|!=` `operand`
4 bool = `operand` `<|<=|!=` `operand` `<|>=|==|!=` `operand`
1 bool = `int` <= `int` != `int` < `int`
2 bool = `v@list[int]`[-1] `<|<=|>|!=` $v.pop() `<|>=` `int`
2 bool = `v=int` `<|>|!=` ($v := `int`) `<=|>` `int`
4 bool = `T` `==|!=` `T`
3 bool = `O` `<|<=|>|>=` `O`
3 bool = not `test`
1 bool = bool(`T`)
2 bool = `bool` `&|^|BAR` `bool`
3 bool = `T` `in|not in` `iterable[T]`
1 bool = `operand` in `seq[int]`
2 bool = `K` `in|not in` `anyset[K]`
.5 bool = `bool` in `anyset[int]`
2 bool = `H` `in|not in` `mapping[H,T]`
10 bool = `K` in `@tally[K]`
1 bool = `int` in `Point`
1 bool = `piece` `in|not in` `str`
2 bool = `anyset[K]` `<|<=|>|>=|==` `anyset[K]`
1 bool = `anyset[K]`.`isdisjoint|issubset|issuperset`(`seq[K]`)
3 bool = `any|all`(`iterable[bool]`)
1 bool = `any|all`(`iterable[T]`)
2 bool = `opt[T]` `is|is not` None
1 bool = `opt[int]` == `int`
.5 bool = `seq[int]` == `seq[int]`
.5 bool = `Point` == `pair[int,int]`
1 bool = `move` == `'pass'|5`
1 bool = isinstance(`move`, `int|str`)
1 bool = isinstance(`int`, `bool|int`) == isinstance(`bool`, `bool|int`)
1 bool = isinstance(`Shape`, `Shape|Square|Box|(Box, int)`)
.5 bool = isinstance(`T`, `tuple|list|(str, dict)|int`)
1 bool = `bool` is `True|False`
1 bool = `Color` `is|is not|==` `Color`
1 bool = `str`.`isdigit|isalpha|isupper|islower`()
1 bool = `str`.`startswith|endswith`(`piece`)
.3 bool = `str`.`startswith|endswith`((`piece`, `piece`))
.5 bool = `Cell`.on
.3 bool = `Purse`.open
1 opt[bool] = lucky(`int`)
.7 test = lucky(`int`)
3 opt[int] = find(`iterable[T]`, `T`)
3 opt[T] = `mapping[H,T]`.get(`H`)
2 opt[T] = next(`iter[T]`, None)
1 opt[O] = max(`iterable[O]`, default=None)
"""

# Classes with operators of their own, and one whose equality ignores a field.
OPERATORS = """
2 int = `int` `+|-|*` `Face`
1 int = `bool` `+|-|*` `Face`
1 int = `Level` `+|-|*` `Face`
1 int = `Face` `+|-|*` `Face`
1 int = `Face` `+|-|*` `int`
.5 int = `-|+|~``Face`
.5 int = sum(`iterable[Face]`)
.5 int = `tuple[int]` * `Face`
.5 int = `int` + `Span`
.5 int = `pair[int,int]` + `Span`
1 int = `Mark`.`at|ply`
1 int = `Bid`.`level|seat`
.5 int = `pair[int,int]`[`Bid`]
1 int = `seq[Mark]`.count(`Mark`)
1 int = `bisect_left|bisect_right`(sorted(`iterable[L]`), `L`)
.5 int = `bisect_left|bisect_right`(`seq[int]`, `int`, `0|1`, `-1|-2|None`)
2 bool = `Face` `<|<=|>|>=|==|!=` `Face`
1 bool = `Face` `<|<=|>|>=|==` `int`
1 bool = `int` `<|<=|>|>=|==` `Face`
1 bool = `bool` `<|<=|>|>=` `Face`
1 bool = `Level` `<|<=|>|>=` `Face`
1 bool = `Grade` `<|<=|>|>=|==` `str`
1 bool = `str` `<|<=|>|>=|==` `Grade`
1 bool = `pair[int,int]` `<|>|>=|==` `Span`
2 bool = `L` `<|>` `L`
2 bool = `Mark` `==|!=` `Mark`
1 bool = `Mark` in `iterable[Mark]`
1 str = `str` + `Grade`
1 str = `Grade` + `str`
.5 str = `Grade` + `Grade`
2 L = `min|max`(`L`, `L`, `L`)
6 list[L] = sorted(`iterable[L]`, reverse=`bool`)
4 list[L] = drained(`iterable[L]`)
1 list[int] = `nsmallest|nlargest`(`small`, `iterable[int]`, key=lambda $x: $x % 3)
"""

STRINGS = """
3 piece = `'a'|'b'|'ab'|','|' '|'aa'|''`
1 piece = `str`
4 str = `str` + `str`
1 str = `str` * `small`
2 str = (`str` or 'xy')[`index`]
.3 str = `str`[`index`]
2 str = `str`[`bound`:`bound`]
1 str = `str`[::`step`]
3 str = `str`.`upper|lower|swapcase|strip|lstrip|rstrip`()
1 str = `str`.`strip|lstrip|rstrip`(`piece`)
2 str = `str`.replace(`piece`, `piece`)
.5 str = `str`.replace(`piece`, `piece`, `small`)
2 str = `piece`.join(`iterable[str]`)
1 str = `str`.partition(`piece` or ',')[`0|1|2`]
1 str = chr(`int` % `26|95` + 32)
2 str = str(`int`)
1 str = str(`bool`)
2 str = f"{`int text`}:{`bool text`}"
1 str = f"<{`str text`}{`int text`}>"
.7 str = `Color`.name
.3 str = `Level`.name
.7 str = `Shape`.label
.4 str = `Rank`.name
"""

RECORDS = """
3 Point = `Point` + `Point`
1 Point = -`Point`
2 Point = `Point`._replace(`x|y`=`int`)
1 Point = `Point`.moved(dy=`int`, dx=`int`)
1 Point = Point(*`pair[int,int]`)
2 Cell = `Cell`._replace(on=`bool`)
2 Rank = replace(`Rank`, major=`int`)
1 Rank = `Rank` * `int`
1 Rank = `int` * `Rank`
.5 Rank = Rank.lowest()
2 Shape = replace(`Shape`, size=`int`)
3 Purse = `Purse`.added(`int`)
2 Purse = attrs.evolve(`Purse`, open=`bool`)
1 Card = attrs.evolve(`Card`, suit=`int`)
1 Mark = Mark(`Mark`.at, `Mark`.ply)
2 Color = `Color`.following()
1 Color = Color(1 << `int` % 3)
.1 Color = Color(`small`)
2 Level = Level(`int` % 3)
"""
