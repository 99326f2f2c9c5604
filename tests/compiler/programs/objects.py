"""Rules for objects that change, for their copies, and for `with` and `finally`.

A `Board` is a plain class whose equality ignores its history, and a `Stock` a mutable dataclass.
A `Token` has slots, is compared by identity, and may link up in a cycle. A `Pile` makes its own
copies. A `table` is a dict that serves as a record.
"""

DEFINITIONS = """
class Board:
    size = 2
    def __init__(self, rows, turn=0):
        self.rows = rows
        self.turn = turn
        self.last = None
        self.history = []
    def copy(self):
        other = Board([row[:] for row in self.rows], self.turn)
        other.last, other.history = self.last, self.history
        return other
    def twin(self):
        other = Board.__new__(Board)
        other.__dict__.update(self.__dict__)
        return other
    def make_move(self, at):
        self[at] = self.turn
        self.history.append(at)
        self.last = at
        self.turn ^= 1
        return self
    def __getitem__(self, at):
        return self.rows[at % 2 - 1][0]
    def __setitem__(self, at, value):
        self.rows[at % 2 - 1][0] = value
    @property
    def top(self):
        return self.rows[0]
    @top.setter
    def top(self, row):
        self.rows[0] = row
    def __eq__(self, other):
        return isinstance(other, Board) and self.rows == other.rows and self.turn == other.turn
    def __hash__(self):
        return hash(str(self.rows))


@dataclass
class Stock:
    items: list
    count: int = 0
    notes: dict = field(default_factory=dict, compare=False)
    def __post_init__(self):
        self.count += 1


class Token:
    __slots__ = ("marks", "next", "value")
    def __init__(self, value, next=None):
        self.value, self.next, self.marks = value, next, [value]
    def following(self):
        return self.next or self


class Pile:
    def __init__(self, cards, shared):
        self.cards, self.shared = cards, shared
    def __len__(self):
        return len(self.cards)
    def __copy__(self):
        other = Pile([], [])
        other.__dict__ = self.__dict__.copy()
        other.cards = list(self.cards)
        return other
    def __deepcopy__(self, memo):
        other = memo[id(self)] = object.__new__(type(self))
        for name, value in self.__dict__.items():
            if name == "shared":
                setattr(other, name, value)
            else:
                setattr(other, name, deepcopy(value, memo))
        return other


class Guard:
    def __init__(self, log, swallows):
        self.log, self.swallows = log, swallows
    def __enter__(self):
        self.log.append(-1)
        return len(self.log)
    def __exit__(self, cls, error, trace):
        self.log.append(-2 if cls is None else -3)
        return self.swallows and cls is not None and issubclass(cls, LookupError | ValueError)


@contextmanager
def pushed(items, item):
    items.append(item)
    try:
        yield items
    finally:
        del items[-1:]


@contextmanager
def noted(log, tag):
    log.append(tag)
    try:
        yield tag
    except IndexError:
        log.append(-4)
    log.append(-tag)
"""

LITERALS = """
3 Board = Board([[`int`, `int`], [`int`, `int`]])
1 Board = Board([[`int`] * 2] * 2, `int`)
1 Board = Board(`list[list[int]]`)
2 Stock = Stock(`list[int]`)
1 Stock = Stock(count=`int`, items=`list[int]`)
1 Token = Token(`int`)
1 Pile = Pile(`list[int]`, `list[int]`)
2 table = {'cells': `list[int]`, 'turn': `int`}
1 table = dict(cells=`list[int]`, turn=`int`)
"""

GENERIC = """
4 T = `copy|deepcopy|deepcopy`(`T`)
6 T = `copy|deepcopy|deepcopy`(`@T`)
1 T = deepcopy((`v@T`, $v))[`0|1`]
"""

EXPRESSIONS = """
3 Board = `Board`.`copy|twin`()
2 Board = `Board`.make_move(`int`)
2 Stock = replace(`Stock`, count=`int`)
1 Stock = replace(`Stock`, items=`list[int]`)
2 Token = Token(`int`, `Token`)
2 Token = `Token`.following()
1 table = `table`.copy()
1 table = dict(`table`)
1 table = dict(`table`, turn=`int`)
1 table = {**`table`, 'turn': `int`}
.2 table = {$x: $y for $x, $y in `table source`.items()}

8 int = `@Board`.`turn|size|top[0]`
6 int = `@Board`[`int`]
8 int = `@Stock`.count
8 int = `@Token`.`value|following().value`
8 int = `@table``['turn']|.get('turn')|.get('other', 3)`
4 int = getattr(`@Board`, `'turn'|'size'`)
1 int = `Board`.turn + `Stock`.count
8 int = `@constant[tally[int]]`[`int` % 4]
8 int = sum(`@constant[groups[int]]`[`int` % 4])
8 opt[int] = `@Board`.last
8 opt[Token] = `@Token`.next
20 list[int] = `@Board`.`top|history|rows[-1]`
20 list[int] = `@Stock`.items
15 list[int] = `@Token`.marks
20 list[int] = `@Pile`.`cards|shared`
20 list[int] = `@table`['cells']
20 list[list[int]] = `@Board`.rows
20 dict[int,int] = `@Stock`.notes
8 bool = `@M` `is|is not|==` `@M`
2 bool = `M` is `M`
4 bool = `v@M` in [`M`, `$v|copy($v)`]
1 str = `str|repr`(`shown`)
1 shown = `list[list[int]]`
1 shown = `pair[int,bool]`
1 shown = `tuple[int]`
1 shown = `list[opt[int]]`
1 shown = `list[move]`
"""

DECLARATIONS = """
1 v:M w:M
$v = `M`
$w = `$v|copy($v)|deepcopy($v)`

.5 v:M
$v = `M`
"""

STATEMENTS = """
4 v:M
$v = `M`

10 w:M
$w = `copy|deepcopy`(`@M`)

5 w:M
$w = `@M`

3 w:C u:C
$w, $u = deepcopy([`v@C`, `$v|copy($v)`])

2 w:M u:list[M]
$w, $u = deepcopy((`v@M`, [$v, `M`]))

15
`@Board`.make_move(`int`)

8
`@Board`[`int`] `=|+=` `int`

8
`@Board`.`turn|size` `=|+=|^=` `int`

8
`@Board`.`top|history` `=|+=` `list[int]`

4
`@Board`.rows = `list[list[int]]`

4
`v@Board`.turn, $v.last = `int`, $v.turn

15
`@Stock`.count `=|+=|-=` `int`

12
`@Stock`.items += `seq[int]`

8
`@Stock`.items = `list[int]`

8
`@Stock`.notes[`int` % 3] = `int`

15
`@Token`.next = `Token`

15
`@Token``|.following()`.value `=|+=` `int`

8
`@Token``|.following()`.marks.append(`int`)

20
`@Pile`.`cards|shared`.append(`int`)

15
`@table`['turn'] `=|+=` `int`

15
`@table`['cells'].append(`int`)

6
`@table`.update(cells=`list[int]`)

20
`@list[Token]`[`index`].value += `int`

20
`@list[Board]`[`index`].make_move(`int`)

20
`@dict[int,Stock]`.setdefault(`int` % 2, `Stock`).count += 1

1
logging.getLogger('programs').`debug|info`(`'%s', |'%s' % ``effect`)
"""

CLEANUPS = """
4
try:
    `block guarded`
finally:
    `block guarded`

2
try:
    `block guarded`
    if `test guarded`:
        raise `ValueError|KeyError('no')|IndexError()`
except `LookupError|ValueError|(IndexError, ZeroDivisionError)`:
    `block guarded`
else:
    `block guarded`
finally:
    `block guarded`

2
try:
    try:
        `block guarded`
        `@log`.append([1, 2][`int guarded` % 3])
    finally:
        `block guarded`
except IndexError:
    `block guarded`

3
for $x in range(3):
    try:
        if `test guarded x:int`:
            `break|continue`
        `loop guarded x:int`
    finally:
        `@log`.append($x)

3
with Guard(`@log`, `bool guarded`) as $x:
    `block guarded x:int`
    if `test guarded`:
        raise `ValueError|KeyError|RuntimeError`

3
with pushed(`@list[T]`, `T guarded`) as $x:
    `block guarded x:list[T]`

2
with noted(`v@log`, `tag`) as $x`|, Guard($v, False)`:
    `block guarded x:int`
    $v.append([1, 2][`int guarded` % 3])

1
with suppress(`IndexError|KeyError, ValueError`):
    `block guarded`
    `@log`.append([1, 2][`int guarded` % 3])
"""
