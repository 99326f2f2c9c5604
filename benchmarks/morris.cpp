// A careful single-threaded solver for the rules of games/morris.py, as a yardstick.
//
//   g++ -O3 -march=native -o morris morris.cpp
//   morris [men]    the opening's value; then positions reached, won, lost and drawn
//
// It floods forwards to count each position's moves, then takes moves back from the lost ones.
// No move is stored, and no symmetry is folded.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <queue>
#include <vector>
#ifdef __BMI2__
#include <immintrin.h>
#endif

using Points = uint32_t;  // a bit for each: a byte round the outer square, then the inner
constexpr Points BOARD = 0xFFFF, MIDDLES = 0xAAAA;
constexpr int FEWEST_MEN = 3, MOST_MEN = 8;

// As the mover sees it. The players place in turn, so one number gives both hands and
// the colour. Once all men are placed it is 0 with White to move, and -1 with Black.
struct Position {
  uint16_t mine, theirs;
  int16_t unplaced;
  Position(Points mine, Points theirs, int unplaced)
      : mine(mine), theirs(theirs), unplaced(unplaced) {}
};

int count(Points set) { return __builtin_popcount(set); }
Points lowest(Points set) { return set & -set; }
Points clockwise(Points set) { return (set << 1 & 0xFEFE) | (set >> 7 & 0x0101); }
Points anticlockwise(Points set) { return (set >> 1 & 0x7F7F) | (set << 7 & 0x8080); }
Points along(Points set) { return clockwise(set) | anticlockwise(set); }
Points neighbours(Points set) { return along(set) | ((set << 8 | set >> 8) & MIDDLES); }

// The points of `set`, renumbered as if only those of `among` existed.
Points squeezed(Points set, Points among) {
#ifdef __BMI2__
  return _pext_u32(set, among);
#else
  Points result = 0;
  for (; set; set &= set - 1) result |= 1 << count(among & (lowest(set) - 1));
  return result;
#endif
}

uint16_t in_mills[BOARD + 1], rank_in_size[BOARD + 1];
uint32_t choose[17][17], block_start[2 * MOST_MEN + 2][MOST_MEN + 1][MOST_MEN + 1];

// Returns how many numbers `index` can give.
std::size_t fill_tables(int men) {
  for (Points set = 0; set <= BOARD; ++set) {
    const Points middles = set & clockwise(set) & anticlockwise(set) & MIDDLES;
    in_mills[set] = middles | along(middles);
    rank_in_size[set] = choose[16][count(set)]++;
    for (int points = 0; points < 16; ++points) choose[points][count(set)] += set >> points == 0;
  }
  std::size_t size = 0;
  for (int unplaced = -1; unplaced <= 2 * men; ++unplaced) {
    for (int major = 0; major <= men - unplaced / 2; ++major) {
      for (int minor = 0; minor <= men - unplaced / 2; ++minor) {
        block_start[unplaced + 1][major][minor] = size;
        size += choose[16][major] * choose[16 - major][minor];
      }
    }
  }
  return size;
}

// A perfect hash. Positions that differ only in `minor` lie within a few cache lines.
uint32_t index(Points major, Points minor, int unplaced) {
  const int majors = count(major), minors = count(minor);
  return block_start[unplaced + 1][majors][minors] +
         rank_in_size[major] * choose[16 - majors][minors] +
         rank_in_size[squeezed(minor, ~major)];
}

Points removable(Points men) { return men == in_mills[men] ? men : men & ~in_mills[men]; }

template <typename Visit>
void for_each_child(Position position, Visit visit) {
  const Points mine = position.mine, theirs = position.theirs, empty = BOARD & ~(mine | theirs);
  if (count(mine) + (position.unplaced + 1) / 2 < FEWEST_MEN) return;
  const auto arrive = [&](Points others, Points targets, int unplaced) {
    for (; targets; targets &= targets - 1) {
      const Points target = lowest(targets), after = others | target;
      if (in_mills[after] & target) {
        for (Points rest = removable(theirs); rest; rest &= rest - 1) {
          visit(theirs ^ lowest(rest), after, unplaced);
        }
      } else {
        visit(theirs, after, unplaced);
      }
    }
  };
  if (position.unplaced > 0) return arrive(mine, empty, position.unplaced - 1);
  for (Points rest = mine & neighbours(empty); rest; rest &= rest - 1) {
    arrive(mine ^ lowest(rest), neighbours(lowest(rest)) & empty, ~position.unplaced);
  }
}

// Some of these parents cannot be reached.
template <typename Visit>
void for_each_parent(Position position, int men, Visit visit) {
  const Points mine = position.mine, theirs = position.theirs, empty = BOARD & ~(mine | theirs);
  const int unplaced = position.unplaced;
  const auto take_back = [&](Points targets, Points victims) {
    const Points vacant = empty & ~victims;
    for (; targets; targets &= targets - 1) {
      const Points target = lowest(targets), others = theirs ^ target;
      if (unplaced >= 0) visit(others, victims, unplaced + 1);
      if (unplaced > 0) continue;
      for (Points rest = neighbours(target) & vacant; rest; rest &= rest - 1) {
        visit(others | lowest(rest), victims, ~unplaced);
      }
    }
  };
  take_back(theirs & ~in_mills[theirs], mine);
  if (!in_mills[theirs] || count(mine) + (unplaced + 1) / 2 == men) return;
  for (Points rest = empty; rest; rest &= rest - 1) {
    const Points victims = mine | lowest(rest);
    if (removable(victims) & lowest(rest)) take_back(in_mills[theirs], victims);
  }
}

int main(int argument_count, char** arguments) {
  const int men = argument_count == 2 ? std::atoi(arguments[1]) : 6;
  if (argument_count > 2 || men < FEWEST_MEN || men > MOST_MEN) {
    std::cerr << "usage: morris [men, from 3 to 8]\n";
    return 2;
  }
  const std::size_t size = fill_tables(men);
  // Children share the waiting player's men and parents the mover's, so the two orders differ.
  std::vector<bool> seen(size);
  std::vector<uint8_t> open_moves(size);  // not yet known to lose; 0 once settled, or if unreached
  std::queue<Position> frontier, losses, wins;
  std::size_t reached = 0, won = 0, lost = 0;
  int opening_value = 0;

  for (frontier.emplace(0, 0, 2 * men); !frontier.empty(); frontier.pop(), ++reached) {
    const Position position = frontier.front();
    int moves = 0;
    for_each_child(position, [&](Points mine, Points theirs, int unplaced) {
      ++moves;
      auto is_seen = seen[index(mine, theirs, unplaced)];
      if (is_seen) return;
      is_seen = true;
      frontier.emplace(mine, theirs, unplaced);
    });
    open_moves[index(position.theirs, position.mine, position.unplaced)] = moves;
    if (moves == 0) losses.push(position);
  }

  while (!losses.empty() || !wins.empty()) {
    const bool is_lost = !losses.empty();
    auto& settled = is_lost ? losses : wins;
    const Position position = settled.front();
    settled.pop();
    ++(is_lost ? lost : won);
    if (position.unplaced == 2 * men) opening_value = is_lost ? -1 : 1;
    for_each_parent(position, men, [&](Points mine, Points theirs, int unplaced) {
      uint8_t& open = open_moves[index(theirs, mine, unplaced)];
      if (open == 0) return;
      open = is_lost ? 0 : open - 1;
      if (open == 0) (is_lost ? wins : losses).emplace(mine, theirs, unplaced);
    });
  }
  std::cout << opening_value << ' ' << reached << ' ' << won << ' ' << lost << ' '
            << reached - won - lost << '\n';
}
