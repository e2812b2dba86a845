-- The part of a script's library that is written in Lua. Loops in the C versions would escape the instruction budget,
-- and the C sort picks its pivots by the clock.
local concat, format, sqrt, type, select, error, tostring = table.concat, string.format, math.sqrt, type, select, error, tostring
local setmetatable, pack, unpack = setmetatable, table.pack, table.unpack

local function expect_table(value, name)
  if type(value) ~= "table" then error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(value) .. ")", 3) end
end

function table.insert(list, ...)
  expect_table(list, "insert")
  local last, place, value = #list, ...
  if select("#", ...) == 1 then
    place, value = last + 1, place
  elseif select("#", ...) ~= 2 or place < 1 or place > last + 1 then
    error("bad argument #2 to 'insert' (position out of bounds)", 2)
  end
  for i = last, place, -1 do list[i + 1] = list[i] end
  list[place] = value
end

function table.remove(list, place)
  expect_table(list, "remove")
  local last = #list
  place = place or last
  if place ~= last and (place < 1 or place > last + 1) then error("bad argument #2 to 'remove' (position out of bounds)", 2) end
  local value = list[place]
  for i = place, last - 1 do list[i] = list[i + 1] end
  if place <= last then list[last] = nil end
  return value
end

local function copy(list, first, last)
  local part = {}
  for i = first or 1, last or #list do part[i] = list[i] end
  return part, first or 1, last or #list
end

function table.concat(list, separator, first, last)
  expect_table(list, "concat")
  local part, from, to = copy(list, first, last)
  return concat(part, separator, from, to)
end

function table.unpack(list, first, last)
  expect_table(list, "unpack")
  return unpack(copy(list, first, last))
end

-- A stable merge sort.
function table.sort(list, before)
  expect_table(list, "sort")
  before = before or function(a, b) return a < b end
  local count, from, to, width = #list, copy(list), {}, 1
  while width < count do
    for left = 1, count, 2 * width do
      local middle = left + width <= count and left + width or count + 1
      local stop = middle + width <= count and middle + width or count + 1
      local i, j = left, middle
      for k = left, stop - 1 do
        if j < stop and (i >= middle or before(from[j], from[i])) then
          to[k], j = from[j], j + 1
        else
          to[k], i = from[i], i + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for i = 1, count do list[i] = from[i] end
end

-- Addresses differ from run to run, so tables and functions become text before the C version sees them.
function string.format(pattern, ...)
  local arguments = pack(...)
  for i = 1, arguments.n do
    local kind = type(arguments[i])
    if kind == "table" or kind == "function" then arguments[i] = tostring(arguments[i]) end
  end
  return format(pattern, unpack(arguments, 1, arguments.n))
end

local methods = {}
local Vec = { __index = methods }

local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end

function Vec.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
function Vec.__sub(a, b) return vec(a.x - b.x, a.y - b.y) end
function Vec.__unm(a) return vec(-a.x, -a.y) end
function Vec.__div(a, scale) return vec(a.x / scale, a.y / scale) end
function Vec.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vec.__tostring(a) return format("[%g, %g]", a.x, a.y) end

function Vec.__mul(a, b)
  if type(a) == "number" then a, b = b, a end
  return vec(a.x * b, a.y * b)
end

function methods:length() return sqrt(self.x * self.x + self.y * self.y) end

function methods:unit()
  local length = self:length()
  return length > 0 and self / length or vec(0, 0)
end

drover = { vec = vec }
return Vec
