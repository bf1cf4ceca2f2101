#include "gl/name_table.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>
#include <thread>
#include <vector>

namespace tessera::gl {
namespace {

// Holds another name of its table, as a program does for an attached shader.
struct Holder : Object {
  explicit Holder(GLuint name) : Object(GL_PROGRAM, name) {}
  NameHold hold;
};

Object* make_holder(GLuint name) { return new Holder(name); }
constexpr auto factory = &make_holder;

GLuint reserve_one(NameTable& table) {
  GLuint name = 0;
  table.reserve({&name, 1});
  return name;
}

TEST(NameTableTest, AReservedNameHasNoObjectUntilItIsBound) {
  NameTable table;
  const GLuint name = reserve_one(table);
  EXPECT_FALSE(table.find(name));
  const Ref<Object> object = table.find_or_create(name, false, factory);
  ASSERT_TRUE(object);
  EXPECT_EQ(table.find(name), object);
  EXPECT_EQ(table.find_or_create(name, false, factory), object);
}

TEST(NameTableTest, UnusedNamesAreTakenOnlyWhereAllowedAndZeroNever) {
  NameTable table;
  EXPECT_FALSE(table.find_or_create(1, false, factory));
  EXPECT_FALSE(table.find_or_create(0, true, factory));
  EXPECT_TRUE(table.find_or_create(1, true, factory));
  EXPECT_TRUE(table.find_or_create(0xffffffff, true, factory));
  EXPECT_EQ(reserve_one(table), 2u);
}

TEST(NameTableTest, AnObjectOutlivesItsName) {
  NameTable table;
  const Ref<Object> object = table.create(factory);
  EXPECT_EQ(table.remove(object->name()), object);
  EXPECT_FALSE(table.find(object->name()));
  EXPECT_FALSE(table.find_or_create(object->name(), false, factory));
  EXPECT_EQ(object->reference_count(), 1u);
  EXPECT_NE(reserve_one(table), object->name());
}

TEST(NameTableTest, AHeldNameGoesWithItsLastHold) {
  NameTable table;
  const GLuint name = table.create(factory)->name();
  NameHold first(table, name);
  NameHold second(table, name);
  EXPECT_FALSE(table.is_removal_pending(name));
  table.remove(name);
  first = {};
  EXPECT_TRUE(table.find(name));
  EXPECT_TRUE(table.is_removal_pending(name));
  second = {};
  EXPECT_FALSE(table.find(name));
}

TEST(NameTableTest, AHolderThatDiesEndsItsHold) {
  NameTable table;
  const GLuint held = table.create(factory)->name();
  const GLuint holder = table.create(factory)->name();
  table.find<Holder>(holder)->hold = NameHold(table, held);
  NameHold current(table, holder);
  table.remove(held);
  table.remove(holder);
  EXPECT_TRUE(table.find(held));
  current = {};
  EXPECT_FALSE(table.find(held));
}

TEST(NameTableTest, ATableReleasesObjectsThatHoldEachOthersNames) {
  Ref<Object> held;
  {
    NameTable table;
    held = table.create(factory);
    table.find<Holder>(table.create(factory)->name())->hold = NameHold(table, held->name());
    table.remove(held->name());
  }
  EXPECT_EQ(held->reference_count(), 1u);
}

TEST(NameTableTest, NamesThatComeAndGoInAnyOrderDoNotHideEachOther) {
  NameTable table;
  std::set<GLuint> expected;
  std::mt19937 random(1);
  std::vector<GLuint> names(200);
  for (GLuint& name : names) name = random() | 1;
  for (int turn = 0; turn < 1000; ++turn) {
    const GLuint changed = names[random() % names.size()];
    if (expected.erase(changed)) {
      EXPECT_EQ(table.remove(changed)->name(), changed);
    } else {
      expected.insert(table.find_or_create(changed, true, factory)->name());
    }
    for (const GLuint name : names) ASSERT_EQ(name_of(table.find(name)), expected.contains(name) ? name : 0);
  }
}

TEST(NameTableTest, ThreadsGetDistinctNamesAndOneObjectForEach) {
  constexpr size_t count = 2000;
  NameTable table;
  std::vector<GLuint> contested(count);
  table.reserve(contested);
  std::array<std::vector<Ref<Object>>, 4> objects;
  std::array<std::vector<GLuint>, 4> names;
  std::vector<std::jthread> threads;
  for (size_t thread = 0; thread < names.size(); ++thread) {
    threads.emplace_back([&, thread] {
      for (const GLuint name : contested) {
        objects[thread].push_back(table.find_or_create(name, false, factory));
        names[thread].push_back(reserve_one(table));
      }
    });
  }
  threads.clear();

  std::set<GLuint> distinct;
  for (const auto& own : names) distinct.insert(own.begin(), own.end());
  EXPECT_EQ(distinct.size(), count * names.size());
  for (const auto& seen : objects) EXPECT_EQ(seen, objects[0]);
}

}  // namespace
}  // namespace tessera::gl
