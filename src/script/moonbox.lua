---@meta
-- Moonbox's Lua API, for lua-language-server. Units are pixels, ticks (60 a second) and degrees.
-- y points down, 0 degrees points right and 90 down.

---@alias moonbox.Color string # "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a name from CSS
---@alias moonbox.Edges "remove"|"wrap"|"bounce"|"clamp"|"none"
---@alias moonbox.Ease "linear"|"in"|"out"|"in_out"
---@alias moonbox.Reason "removed"|"died"|"spent"|"lifetime"|"edge"|"parent"|"scene"
---@alias moonbox.Number number|moonbox.Range|fun(self: moonbox.Entity, world: moonbox.World, i: integer): number
---@alias moonbox.Steps moonbox.Step|moonbox.Steps[]|fun(self: moonbox.Entity, world: moonbox.World, i: integer)
---@alias moonbox.Actions table<string, string|string[]|false>
---@alias moonbox.OnPair fun(a: moonbox.Entity, b: moonbox.Entity, world: moonbox.World, contact: moonbox.Contact): any

---@class moonbox.Shape

---@class moonbox.Step

---@class moonbox.Range

-- Declarations ----------------------------------------------------------------------------------------

---@class moonbox.GameFields
---@field title? string
---@field icon? string|false A sprite's name or an image file, for the window and for exports.
---@field release? { rewind?: boolean, tools?: boolean, mods?: boolean } What the players of an export get.
---@field size? integer[] { width, height }; 320 by 180 unless given.
---@field background? moonbox.Color
---@field map? string|false The name of a tilemap.
---@field bounds? number[]|false { width, height } of the world; the map's unless given, or else `size`.
---@field camera? moonbox.CameraFields|false
---@field cameras? moonbox.CameraFields[]|false In place of `camera`, for a split screen.
---@field ambient? moonbox.Color|false The light that is everywhere; white unless given.
---@field sort? "y"|false At equal `z`, the lower position is in front.
---@field effects? string|string[]|false Those that are on, in their order.
---@field first? string|false The scene to begin in.
---@field look? "pixels"|"led" How the window enlarges the game's pixels.
---@field layers? string[] Layers that may have no type yet.
---@field roles? table<string, "player"|"hazard"|"pickup"|"none"|false> What the tools take each layer for.
---@field actions? moonbox.Actions The keys of each action.
---@field players? moonbox.Actions[] In place of `actions`, for several players.
---@field axes? table<string, moonbox.AxisFields|false>|table<string, moonbox.AxisFields>[] Or a list, by player.
---@field labels? table<string, string|false> What players see in place of the names of actions and axes.
---@field pointer? boolean Whether scripts may ask where it is.
---@field saved? table<string, any> What outlasts a run, with its defaults.
---@field state? table<string, any> The world's own fields, with their defaults.
---@field timeline? moonbox.Steps
---@field check? { ticks?: integer, ignore?: string[], reaction?: integer, accept?: string[] } For `moonbox check`.
---@field on_start? fun(world: moonbox.World)
---@field on_tick? fun(world: moonbox.World)
---@field on_tick_end? fun(world: moonbox.World)
---@field on_draw? fun(world: moonbox.World, draw: moonbox.Draw)

---@class moonbox.AxisFields
---@field keys? (string|string[])[] Left, right, up and down.
---@field stick? "left"|"right"

---@class moonbox.CameraFields
---@field follow? string|false A type or layer, whose oldest entity is kept in the middle.
---@field ease? number The share of the way that it goes in a tick; 1 unless given.
---@field deadzone? number[]|false { width, height } of a box in the middle, in which its target moves freely.
---@field zoom? number
---@field viewport? number[]|false { x, y, width, height } of its part of the screen.

---@class moonbox.SceneFields
---@field map? string|false What is left out is as the game has it.
---@field bounds? number[]|false
---@field camera? moonbox.CameraFields|false
---@field cameras? moonbox.CameraFields[]|false
---@field ambient? moonbox.Color|false
---@field sort? "y"|false
---@field effects? string|string[]|false
---@field background? moonbox.Color
---@field timeline? moonbox.Steps Begins when the scene is entered.
---@field menu? moonbox.MenuFields
---@field spawners? string|string[]|false Those that run in it: all unless given, or none under a menu or when pushed.
---@field on_enter? fun(world: moonbox.World, with: any) Runs once the map's entities are there.
---@field on_leave? fun(world: moonbox.World)
---@field on_tick? fun(world: moonbox.World)
---@field on_tick_end? fun(world: moonbox.World)
---@field on_draw? fun(world: moonbox.World, draw: moonbox.Draw)

---@class moonbox.MenuItem
---@field [1] string|fun(world: moonbox.World): string
---@field [2]? fun(world: moonbox.World) As `right` unless given.
---@field left? fun(world: moonbox.World) For a slider or a switch.
---@field right? fun(world: moonbox.World)
---@field when? fun(world: moonbox.World): any Whether it is shown.

---@class moonbox.MenuFields
---@field [integer] moonbox.MenuItem
---@field x? number Of the middle of its top, on the screen.
---@field y? number
---@field font? string
---@field color? moonbox.Color
---@field highlight? moonbox.Color Of the item under the cursor.

---@class moonbox.TrailFields
---@field ticks? integer How far back it reaches.
---@field width? number
---@field color? moonbox.Color The entity's own unless given.
---@field hits? boolean True unless given.

---@class moonbox.ParticleFields
---@field count? integer|moonbox.Range In one burst.
---@field lifetime? number|moonbox.Range
---@field speed? number|moonbox.Range
---@field direction? number The middle of the fan that they fly in.
---@field spread? number Its width; 360 unless given.
---@field radius? number Of the disc that they start in.
---@field gravity? number
---@field drag? number
---@field color? moonbox.Color|moonbox.Color[] A list is passed through in each one's life.
---@field size? number|number[] In pixels, or for a sprite its scale.
---@field fade? boolean Whether they fade in the second half of their life; true unless given.
---@field sprite? string Its frames are passed through.
---@field blend? "normal"|"add"|"multiply"
---@field z? number 100 unless given.

---@class moonbox.FontFields
---@field file string A TrueType or OpenType file in the pack.
---@field size? number In pixels; 16 unless given.
---@field smooth? boolean Whether edges are shaded; true unless given.
---@field weight? number Of a variable font: 400 is regular, and 700 bold.
---@field face? integer Of a collection, from 1.

---@class moonbox.TilemapFields
---@field extends? string The map to start from.
---@field rows? string|string[] A character for each cell. `.` and a space are empty.
---@field file? string A .tmx, .ldtk or .txt file in the pack.
---@field tile? integer|integer[] The size of a text map's cells; 16 unless given.
---@field level? string Of an LDtk project; the first unless given.
---@field solid? string|string[] The layers of an editor's map whose cells are solid.
---@field legend? table<string|integer, string|moonbox.TileFields|table|false> A tile, or the type to spawn.
---@field layers? table<string, { z?: number, parallax?: number|number[], visible?: boolean }|false>

---@class moonbox.TileFields
---@field sprite? string|moonbox.SpriteFields
---@field frame? integer
---@field frames? integer[] In place of `frame`: each cell's place chooses one of these.
---@field auto? boolean The frame goes by which sides are open: 16 frames, from `frame` on.
---@field flip_x? boolean Of the sprite only.
---@field flip_y? boolean
---@field color? moonbox.Color Tints the sprite, or fills the shape if there is none.
---@field solid? boolean|"top"|moonbox.Shape|moonbox.Shape[]
---@field one_way? boolean
---@field layer? string For a tile that is not solid, but meets things.
---@field hitboxes? moonbox.Shape|moonbox.Shape[] The whole cell unless given.
---@field damage? number
---@field properties? table<string, any>
---@field [string] any Any other field is a property too.

---@class moonbox.GoalFields
---@field scene? string Where the search begins.
---@field reach? string|fun(world: moonbox.World): any A type or layer to touch, a scene, or a condition.
---@field reach_each? string A player must touch every one that is there at the start.
---@field via? (string|fun(world: moonbox.World): any)[] What to reach first, in this order.
---@field progress? fun(world: moonbox.World): number It rises toward the goal.
---@field saved? table<string, any> The saved data to begin with.
---@field within? integer In ticks; 18,000 unless given.
---@field fail? fun(world: moonbox.World): any Ends an attempt, as game over does.

---@class moonbox.EntityFields: moonbox.BuiltInFields
---@field layer? string|false
---@field extends? string The type to start from.
---@field sprite? string|moonbox.SpriteFields|false
---@field skin? string|moonbox.SpriteFields|false Drawn in place of the shapes. It changes nothing of play.
---@field sprites? table<string, string|false>|false The named sprite of each pose that has another.
---@field hitboxes? table|moonbox.Shape|false A list of shapes, or such lists by pose; each may have `bounds` or `frames`.
---@field timeline? moonbox.Steps|false
---@field trail? moonbox.TrailFields|false A ribbon along its path, which hits as the entity does.
---@field spawn? moonbox.Rule|false Joins the spawner of its layer.
---@field state? table<string, any> Its own fields, with their defaults.
---@field remember? boolean|"saved" What a map spawned stays as it was left: in the run, or for good.
---@field accept? string[] Findings of `moonbox check` that are meant, as "code" or "code:pose".
---@field on_spawn? fun(self: moonbox.Entity, world: moonbox.World)
---@field on_tick? fun(self: moonbox.Entity, world: moonbox.World)
---@field on_hit? moonbox.OnPair
---@field on_death? fun(self: moonbox.Entity, world: moonbox.World, killer: moonbox.Entity?)
---@field on_remove? fun(self: moonbox.Entity, world: moonbox.World, reason: moonbox.Reason)
---@field on_crush? fun(self: moonbox.Entity, world: moonbox.World, by: moonbox.Entity|moonbox.Tile)
---@field on_draw? fun(self: moonbox.Entity, world: moonbox.World, draw: moonbox.Draw)

---@class moonbox.FormationFields
---@field members (string|table)[] Each a type's name, or { "name", x = offset } with any other fields.
---@field layer? string The layer whose spawner it joins; that of its first member unless given.
---@field spawn? moonbox.Rule|false
---@field state? table<string, any>
---@field accept? string[]
---@field on_spawn? fun(self: moonbox.Entity, world: moonbox.World) Runs after its members have been spawned.

---@class moonbox.SpriteFields
---@field image? string A PNG or Aseprite file in the pack.
---@field frame? integer[] { width, height } of one frame of the image.
---@field margin? integer|integer[] Pixels between a sheet's edge and its frames; one number, or { across, down }.
---@field spacing? integer|integer[] Pixels between one frame of a sheet and the next.
---@field pixels? string|string[] A picture as text, or a list of them. `.` is clear.
---@field palette? table<string|integer, moonbox.Color>
---@field scale? number
---@field origin? "center"|number[] Where the entity's position is in the picture; top left unless given.
---@field flip_about? "center"|"origin" What `flip_x` and `flip_y` mirror about; the frame's middle unless given.
---@field animations? table<string, { frames: integer[], ticks?: integer|integer[], loop?: boolean }|false> By pose.

---@class moonbox.SoundFields
---@field file? string A WAV, Ogg, MP3 or FLAC file in the pack.
---@field wave? "square"|"sine"|"triangle"|"saw"|"noise"
---@field pitch? number|string Hertz, or a note such as "A4".
---@field to? number|string The pitch to slide to.
---@field notes? string|(number|string|false)[] Such as "C4 E4 - G4"; `-` is a rest.
---@field ticks? number The length of each note.
---@field fade? boolean Whether each note dies away.
---@field volume? number From 0 to 1.
---@field voices? moonbox.SoundFields[] Sounds that play together.

---@class moonbox.EffectFields
---@field file string A fragment shader in the pack, which defines vec4 effect(vec2 at).
---@field values? table<string, number|number[]|moonbox.Color|fun(world: moonbox.World): number> What it can read.

---@class moonbox.SpawnerFields
---@field layer? string
---@field start? integer The first tick on which it may spawn.
---@field every? integer The fewest ticks between two spawns.
---@field limit? integer The most that it has alive at once.
---@field max_repeat? integer The most of one type in a row.
---@field rule? table<string, any> Further fields that a `spawn` table may set, with their defaults.
---@field ready? fun(world: moonbox.World, last: moonbox.Entity?): any Is it time?
---@field allow? fun(rule: moonbox.Rule, world: moonbox.World): any May this one come now?
---@field place? fun(self: moonbox.Entity, rule: moonbox.Rule, world: moonbox.World)

---@class moonbox.Rule
---@field weight? number How often it is chosen, against the others.
---@field after? integer The first tick on which it may come.
---@field when? fun(world: moonbox.World): any
---@field by? string The spawner to join, if its layer has several.
---@field x? number|number[]|moonbox.Range
---@field y? number|number[]|moonbox.Range
---@field [string] any

---@class moonbox.CollideFields
---@field swept? boolean Whether the whole path of a tick is tested; true unless given.
---@field respond? "slide"|"bounce"|"push"|false What the first does about the second.
---@field max_slope? number For "slide": the steepest floor, in degrees; 50 unless given.
---@field bounce? number For "bounce": the share of its speed that it keeps; 1 unless given.
---@field tags? (string|false)[] Only shapes with these tags count, of the first and of the second.
---@field before? moonbox.OnPair Returning false cancels the contact.
---@field on_hit? moonbox.OnPair

---Declares the game. A pack without this call is a mod.
---@param fields moonbox.GameFields
function game(fields) end

---Declares a type of entity.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function entity(name) end

---Declares a type in the layer `player`.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function player(name) end

---Declares a type in the layer `obstacle`.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function obstacle(name) end

---Declares a type in the layer `enemy`.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function enemy(name) end

---Declares a type in the layer `bullet`.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function bullet(name) end

---Declares a type in the layer `pickup`.
---@param name string
---@return fun(fields: moonbox.EntityFields): string # A name that means it in every pack.
function pickup(name) end

---Declares several entities that spawn as one.
---@param name string
---@return fun(fields: moonbox.FormationFields): string # A name that means it in every pack.
function formation(name) end

---Declares a sprite that types and `draw:sprite` can name.
---@param name string
---@return fun(fields: moonbox.SpriteFields): string # A name that means it in every pack.
function sprite(name) end

---Declares a sound: a file, or a synthesised effect.
---@param name string
---@return fun(fields: moonbox.SoundFields): string # A name that means it in every pack.
function sound(name) end

---Declares what brings in the types of a layer that have a `spawn` table.
---@param name string
---@return fun(fields: moonbox.SpawnerFields): string # A name that means it in every pack.
function spawner(name) end

---Declares a map, from text, Tiled or LDtk.
---@param name string
---@return fun(fields: moonbox.TilemapFields): string # A name that means it in every pack.
function tilemap(name) end

---Declares a level or a screen, for `world:go`.
---@param name string
---@return fun(fields: moonbox.SceneFields): string # A name that means it in every pack.
function scene(name) end

---Declares something that `moonbox check` is to find a way to.
---@param name string
---@return fun(fields: moonbox.GoalFields): string # A name that means it in every pack.
function goal(name) end

---Declares what `world:burst` throws.
---@param name string
---@return fun(fields: moonbox.ParticleFields): string # A name that means it in every pack.
function particles(name) end

---Declares a font for `draw:text` and menus.
---@param name string
---@return fun(fields: moonbox.FontFields): string # A name that means it in every pack.
function font(name) end

---Declares a shader over the finished picture, for `effects`.
---@param name string
---@return fun(fields: moonbox.EffectFields): string # A name that means it in every pack.
function effect(name) end

---Changes a declaration: a type, "game", or another as in "sprite:name" and "tilemap:name".
---@param name string
---@return fun(fields: table)
function patch(name) end

---In a patch: takes the place of a callback or table, where it would otherwise be added to it.
---@generic T
---@param value T
---@return T
function replace(value) end

---In a patch of `allow`, `ready` or `when`: this must agree as well as what is there.
---@generic T: function
---@param condition T
---@return T
function also(condition) end

---Makes two layers or types collide.
---@param a string
---@param b string
---@param options? moonbox.CollideFields
function collide(a, b, options) end

---A random number for a `spawn` table or a step; whole if both ends are.
---@param low number
---@param high number
---@return moonbox.Range
function range(low, high) end

---Declares a test, in a file named *_test.lua.
---@overload fun(name: string, start: { scene?: string, saved?: table }, body: fun(t: moonbox.Test))
---@param name string
---@param body fun(t: moonbox.Test)
function test(name, body) end

-- Shapes, relative to the position --------------------------------------------------------------------

---@param x number
---@param y number
---@param options? { tag: string }
---@return moonbox.Shape
function point(x, y, options) end

---@param x number
---@param y number
---@param r number
---@param options? { tag: string }
---@return moonbox.Shape
function circle(x, y, r, options) end

---An upright box, by its top left corner.
---@param x number
---@param y number
---@param w number
---@param h number
---@param options? { tag: string }
---@return moonbox.Shape
function box(x, y, w, h, options) end

---A turned box, by its centre.
---@param cx number
---@param cy number
---@param w number
---@param h number
---@param angle number
---@param options? { tag: string }
---@return moonbox.Shape
function obb(cx, cy, w, h, angle, options) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? { tag: string }
---@return moonbox.Shape
function segment(x1, y1, x2, y2, options) end

---A segment with round ends and a thickness.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param r number
---@param options? { tag: string }
---@return moonbox.Shape
function capsule(x1, y1, x2, y2, r, options) end

---Convex or concave, in either winding.
---@param corners number[] x1, y1, x2, y2, ...
---@param options? { tag: string }
---@return moonbox.Shape
function polygon(corners, options) end

---The opaque pixels of the sprite's current frame.
---@param options? { tag: string }
---@return moonbox.Shape
function pixels(options) end

---The slices of the sprite's current frame in its Aseprite file, as boxes that have their names as tags.
---@param options? { tag: string } Only the slice of this name.
---@return moonbox.Shape
function slices(options) end

-- Timeline steps --------------------------------------------------------------------------------------

---While the scripts load, it makes a step. In a task it waits, for some ticks or for another task.
---@param ticks moonbox.Number|moonbox.Task
---@return moonbox.Step
function wait(ticks) end

---While the scripts load, it makes a step. In a task it waits.
---@param condition fun(self: moonbox.Entity, world: moonbox.World, i: integer): any
---@return moonbox.Step
function wait_until(condition) end

---Freezes design mode at the end of this tick. Anywhere else it does nothing.
function pause() end

---Repeats steps so many times, or for ever.
---@overload fun(steps: moonbox.Steps): moonbox.Step
---@param times moonbox.Number
---@param steps moonbox.Steps
---@return moonbox.Step
function loop(times, steps) end

---Runs branches side by side, and ends with the last.
---@param branches moonbox.Steps[]
---@return moonbox.Step
function together(branches) end

---Runs branches side by side, and ends with the first.
---@param branches moonbox.Steps[]
---@return moonbox.Step
function race(branches) end

---Travels to a position, and leaves the velocity zero.
---@param x moonbox.Number
---@param y moonbox.Number
---@param ticks moonbox.Number
---@param ease? moonbox.Ease
---@return moonbox.Step
function move_to(x, y, ticks, ease) end

---Changes numbers and colours gradually.
---@param fields table<string, any>
---@param ticks moonbox.Number
---@param ease? moonbox.Ease
---@return moonbox.Step
function tween(fields, ticks, ease) end

---Sets fields.
---@param fields table<string, any>
---@return moonbox.Step
function set(fields) end

---Spawns an entity, at the owner's position unless the fields say otherwise.
---@param kind string
---@param fields? table<string, any>
---@return moonbox.Step
function emit(kind, fields) end

---@class moonbox.FireOptions
---@field count? moonbox.Number
---@field spread? moonbox.Number From the first bullet to the last; 360 spaces them evenly.
---@field direction? moonbox.Number The middle of the fan.
---@field speed? moonbox.Number
---@field aim? string|function A layer or type: the bearing of its nearest entity is added.
---@field x? moonbox.Number An offset from the shooter.
---@field y? moonbox.Number
---@field [string] any Any other key sets a field of each bullet.

---Fires a fan of bullets.
---@param kind string
---@param options? moonbox.FireOptions
---@return moonbox.Step
function fire(kind, options) end

---Turns toward the nearest of a layer or type. `direction` is added to the bearing.
---@param name string
---@param options? { speed?: moonbox.Number, direction?: moonbox.Number }
---@return moonbox.Step
function aim(name, options) end

---Removes the timeline's owner.
---@return moonbox.Step
function vanish() end

---Names a stretch of a timeline, which `self.phase` reads and jumps to.
---@param name string
---@param steps moonbox.Steps
---@return moonbox.Step
function phase(name, steps) end

-- Tests -----------------------------------------------------------------------------------------------

---@class moonbox.Test
---@field world moonbox.World A freshly started game.
local Test = {}

---@param ticks? integer
function Test:step(ticks) end

---Holds an action down until it is released.
---@param action string
---@param player? integer
function Test:press(action, player) end

---@param action string
---@param player? integer
function Test:release(action, player) end

---Puts the pointer on a pixel of the screen.
---@param x number
---@param y number
function Test:point(x, y) end

---Tilts an axis, until it is tilted again.
---@param axis string
---@param x number
---@param y number
---@param player? integer
function Test:tilt(axis, x, y, player) end

-- The rest is made from the engine's tables of fields and methods.

---@class moonbox.BuiltInFields
---@field x? number
---@field y? number
---@field vx? number
---@field vy? number
---@field angle? number Turns the sprite and the hitboxes.
---@field flip_x? boolean Mirrors the sprite and the hitboxes.
---@field flip_y? boolean Turns the sprite and the hitboxes upside down.
---@field scale? number Of the sprite and the hitboxes, about the position.
---@field scale_x? number Multiplies `scale` across.
---@field scale_y? number Multiplies `scale` down.
---@field z? number Higher is in front.
---@field visible? boolean
---@field color? moonbox.Color Tints the sprite, or fills the shapes if there is none.
---@field parallax? number How much the camera moves its picture; 0 fixes it to the screen.
---@field alpha? number
---@field blend? "normal"|"add"|"multiply" "add" brightens what lies behind, and "multiply" darkens it.
---@field hp? number|false The entity dies when this is used up.
---@field damage? number|false Taken from the other's `hp` in a contact, which spends it.
---@field pierce? boolean The entity is not spent, and hurts only when a contact begins.
---@field lifetime? number|false The age at which it is removed.
---@field edges? "remove"|"wrap"|"bounce"|"clamp"|"none" What happens at the bounds of the world.
---@field one_way? boolean What slides or bounces against it is stopped only from above.
---@field persistent? boolean It stays when the scene changes.
---@field sprite? string|false
---@field pose? string Selects the hitbox set and the animation of that name.
---@field motion? moonbox.Motion|false Acts before the position moves, and costs no Lua.
---@field light? moonbox.Light|false It shows where the scene has an `ambient`.

---@class moonbox.Motion
---@field direction? number
---@field speed? number
---@field accel? number|false Added to the speed on each tick.
---@field max_speed? number|false
---@field turn? number|false Added to the direction on each tick.
---@field spin? number|false Added to the angle on each tick.
---@field gravity? number|false Added to `vy` on each tick.
---@field drag? number|false The share of speed lost on each tick.
---@field max_fall? number|false A limit on `vy`.
---@field face? boolean `angle` follows the direction.
---@field wave? moonbox.Wave|false Sways across the direction of travel.
---@field homing? moonbox.Homing|false Turns toward the nearest of a layer or type.
---@field seek? moonbox.Seek|false Finds its way to the nearest of a layer or type.

---@class moonbox.Wave
---@field amplitude? number
---@field period? number

---@class moonbox.Homing
---@field layer? string|false
---@field turn? number

---@class moonbox.Seek
---@field target? string|false A type or layer.
---@field around? string|false "solid" unless given.
---@field radius? number|false The room that it keeps, if not its body's.

---@class moonbox.Light
---@field radius? number|false
---@field color? moonbox.Color Its alpha is how strong it is.
---@field shadows? string|false The type or layer that blocks it.
---@field x? number From the middle of the entity's picture.
---@field y? number

---@class moonbox.World
---@field scene string? The name of the scene on top.
---@field won boolean
---@field camera moonbox.Camera
---@field phase string? The phase that the game's timeline is in. Writing it jumps there.
---@field tick integer 1 is the first tick of play.
---@field score number Scripts can write it.
---@field over boolean
---@field width integer
---@field height integer
---@field cameras moonbox.Camera[]
---@field ambient moonbox.Color Scripts can write it, until the scene changes.
---@field saved table<string, any> What outlasts the run, if the game declares `saved`.
---@field [string] any The game's `state`.
local World = {}

---Adds an entity. If one of the fields is wrong, nothing is added.
---@param kind string
---@param fields? table<string, any>
---@return moonbox.Entity
function World:spawn(kind, fields) end

---Walks over living entities in the order of spawning, without those spawned meanwhile.
---@param name string A layer or type.
---@return fun(): moonbox.Entity
function World:each(name) end

---The oldest living one, or nil.
---@param name string A layer or type.
---@return moonbox.Entity
function World:first(name) end

---How many are alive.
---@param name string A layer or type.
---@return integer
function World:count(name) end

---Whether their hitboxes overlap now.
---@param a moonbox.Entity
---@param b moonbox.Entity
---@return boolean
function World:touching(a, b) end

---The entities that overlap a shape now, and then the tiles.
---@param shape moonbox.Shape
---@param name string A layer or type.
---@return moonbox.Entity[]
function World:query(shape, name) end

---The first entity or tile on a line, or nil.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param name string A layer or type.
---@return moonbox.Entity?
---@return moonbox.Contact
function World:raycast(x1, y1, x2, y2, name) end

---The entity whose position is nearest to a point, or nil.
---@param x number
---@param y number
---@param name string A layer or type.
---@param range? number
---@param except? moonbox.Entity
---@return moonbox.Entity?
function World:nearest(x, y, name, range, except) end

---The corners of a short way round solids, without its start, or nil.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? moonbox.PathOptions
---@return { x: number, y: number }[]?
function World:path(x1, y1, x2, y2, options) end

---The tile at a point, or nil.
---@param x number
---@param y number
---@param layer? string One of the layers of an editor's map.
---@return moonbox.Tile?
function World:tile(x, y, layer) end

---Puts a tile in the cell at a point, or with false none. Says whether there is a cell.
---@param x number
---@param y number
---@param key string|integer|false
---@param layer? string One of the layers of an editor's map.
---@return boolean
function World:set_tile(x, y, key, layer) end

---A copy of the properties of the map or level, or of one of its layers.
---@param layer? string One of the layers of an editor's map.
---@return table<string, any>
function World:properties(layer) end

---A table for each object of the map, or of one of its layers, that spawns nothing.
---@param layer? string One of the layers of an editor's map.
---@return table<string, any>[]
function World:objects(layer) end

---The world's left, top, width and height.
---@return number
---@return number
---@return number
---@return number
function World:bounds() end

---At the end of the tick, removes all that is not `persistent` and enters a scene.
---@param scene string
---@param options? moonbox.GoOptions
function World:go(scene, options) end

---At the end of the tick, lays a scene over this one, which then stands still.
---@param scene string
---@param options? { with: any }
function World:push(scene, options) end

---At the end of the tick, leaves the scene that was pushed last.
function World:pop() end

---Hit stop: nothing happens in the next ticks.
---@param ticks integer
function World:freeze(ticks) end

---Begins a new run once this tick has finished.
function World:restart() end

---Ends the run well, once this tick has finished.
---@param text? string What the window says.
function World:win(text) end

---Where the pointer is, in the world unless the screen is asked for.
---@param space? "world"|"screen"
---@return number
---@return number
function World:pointer(space) end

---The x and y of a stick or of four keys. Together they are no longer than 1.
---@param name string
---@param player? integer
---@return number
---@return number
function World:axis(name, player) end

---Throws particles, which are only a picture.
---@param name string
---@param x number
---@param y number
---@param options? moonbox.BurstOptions
function World:burst(name, x, y, options) end

---Whether an action is down.
---@param action string
---@param player? integer
---@return boolean
function World:held(action, player) end

---Whether an action went down in this tick.
---@param action string
---@param player? integer
---@return boolean
function World:pressed(action, player) end

---Whether an action came up in this tick.
---@param action string
---@param player? integer
---@return boolean
function World:released(action, player) end

---Plays a sound once.
---@param name string
---@param options? moonbox.PlayOptions
function World:play(name, options) end

---Loops a sound, or with false stops it.
---@param name string|false
---@param options? moonbox.MusicOptions
function World:music(name, options) end

---Ends the run once this tick has finished.
function World:game_over() end

---Opens a page of Moonbox's own menu.
---@param page? "main"|"sound"|"keys"|"mods"
function World:open_menu(page) end

---Closes the game. In a browser, it begins again.
function World:quit() end

---Runs `fn(...)` as a task, at once, up to its first wait.
---@param fn function
---@param ... any
---@return moonbox.Task
function World:start(fn, ...) end

---A task that waits, and then calls `fn` with its owner and the world.
---@param ticks number|moonbox.Range
---@param fn function
---@return moonbox.Task
function World:after(ticks, fn) end

---Takes numbers and `color` gradually to these values. It takes them over from an earlier tween.
---@param fields table<string, any>
---@param ticks number|moonbox.Range
---@param ease? moonbox.Ease
---@return moonbox.Task
function World:tween(fields, ticks, ease) end

---@class moonbox.Entity
---@field phase string? The phase that its timeline is in. Writing it jumps there.
---@field id integer Never used twice.
---@field type string
---@field layer string?
---@field age integer Ticks since it was spawned.
---@field alive boolean
---@field width number Of the sprite's frame, or else of the hitboxes, as scaled.
---@field height number
---@field on_floor boolean What it touches after its last slide.
---@field on_ceiling boolean
---@field on_wall "left"|"right"|false The side that the wall is on.
---@field standing_on moonbox.Entity|moonbox.Tile|nil
---@field frame integer? Of its sprite, counted from 1.
---@field animation_done boolean Whether an animation that does not loop has played to its end.
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field angle number Turns the sprite and the hitboxes.
---@field flip_x boolean Mirrors the sprite and the hitboxes.
---@field flip_y boolean Turns the sprite and the hitboxes upside down.
---@field scale number Of the sprite and the hitboxes, about the position.
---@field scale_x number Multiplies `scale` across.
---@field scale_y number Multiplies `scale` down.
---@field z number Higher is in front.
---@field visible boolean
---@field color moonbox.Color Tints the sprite, or fills the shapes if there is none.
---@field parallax number How much the camera moves its picture; 0 fixes it to the screen.
---@field alpha number
---@field blend "normal"|"add"|"multiply" "add" brightens what lies behind, and "multiply" darkens it.
---@field hp number The entity dies when this is used up.
---@field damage number Taken from the other's `hp` in a contact, which spends it.
---@field pierce boolean The entity is not spent, and hurts only when a contact begins.
---@field lifetime number The age at which it is removed.
---@field edges "remove"|"wrap"|"bounce"|"clamp"|"none" What happens at the bounds of the world.
---@field one_way boolean What slides or bounces against it is stopped only from above.
---@field persistent boolean It stays when the scene changes.
---@field sprite string
---@field pose string Selects the hitbox set and the animation of that name.
---@field motion moonbox.Motion Acts before the position moves, and costs no Lua.
---@field light moonbox.Light It shows where the scene has an `ambient`.
---@field [string] any The type's `state`.
local Entity = {}

---Takes the entity out of the game.
function Entity:remove() end

---Moves the entity without touching what lies between.
---@param x number
---@param y number
function Entity:teleport(x, y) end

---Makes the entity follow a parent, and go when the parent goes.
---@param parent moonbox.Entity
---@param dx? number
---@param dy? number
function Entity:attach(parent, dx, dy) end

---Lets go of the parent.
function Entity:detach() end

---Moves the entity back to the moment of a contact, and drops its later contacts in this tick.
---@param contact moonbox.Contact
function Entity:stop_at(contact) end

---Lets the entity fall through the one-way floor that it stands on.
function Entity:drop() end

---Draws the entity in one colour for a moment; white for 4 ticks unless given.
---@param color? moonbox.Color
---@param ticks? integer
function Entity:flash(color, ticks) end

---Takes a pose, and starts its animation again.
---@param pose string
function Entity:play(pose) end

---Fires a fan of bullets.
---@param kind string
---@param options? moonbox.FireOptions
function Entity:fire(kind, options) end

---Runs `fn(...)` as a task, at once, up to its first wait.
---@param fn function
---@param ... any
---@return moonbox.Task
function Entity:start(fn, ...) end

---A task that waits, and then calls `fn` with its owner and the world.
---@param ticks number|moonbox.Range
---@param fn function
---@return moonbox.Task
function Entity:after(ticks, fn) end

---Travels to a point, in place of an earlier move.
---@param x number|moonbox.Range
---@param y number|moonbox.Range
---@param ticks number|moonbox.Range
---@param ease? moonbox.Ease
---@return moonbox.Task
function Entity:move_to(x, y, ticks, ease) end

---Takes numbers and `color` gradually to these values. It takes them over from an earlier tween.
---@param fields table<string, any>
---@param ticks number|moonbox.Range
---@param ease? moonbox.Ease
---@return moonbox.Task
function Entity:tween(fields, ticks, ease) end

---@class moonbox.Draw
---@field high_score number
---@field tick_ms number What a tick has lately taken, in milliseconds; 0 without a player.
local Draw = {}

---Draws text, by its top left corner.
---@param text string|number
---@param x number
---@param y number
---@param options? moonbox.DrawOptions
function Draw:text(text, x, y, options) end

---The width and height that `text` would take.
---@param text string|number
---@param options? moonbox.DrawOptions
---@return number
---@return number
function Draw:measure(text, options) end

---What to press for an action, on the device in hand. It is empty on a touch screen.
---@param action string
---@param player? integer
---@return string
function Draw:key_name(action, player) end

---Draws a frame of a declared sprite.
---@param name string
---@param x number
---@param y number
---@param options? moonbox.DrawOptions
function Draw:sprite(name, x, y, options) end

---Fills a box with a sprite in nine slices, whose corners keep their size.
---@param sprite string
---@param x number
---@param y number
---@param w number
---@param h number
---@param options? moonbox.DrawOptions
function Draw:panel(sprite, x, y, w, h, options) end

---Draws an upright box, by its top left corner.
---@param x number
---@param y number
---@param w number
---@param h number
---@param options? moonbox.DrawOptions
function Draw:rect(x, y, w, h, options) end

---Draws a disc, or a ring.
---@param x number
---@param y number
---@param r number
---@param options? moonbox.DrawOptions
function Draw:circle(x, y, r, options) end

---Draws a straight line.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? moonbox.DrawOptions
function Draw:line(x1, y1, x2, y2, options) end

---Draws a polygon, convex or not.
---@param corners number[] x1, y1, x2, y2, ...
---@param options? moonbox.DrawOptions
function Draw:polygon(corners, options) end

---Inverts the colours of the whole frame.
function Draw:invert() end

---@class moonbox.Camera
---@field x number The top left of the view, in the world.
---@field y number
---@field zoom number How many pixels of the screen one of the world takes.
---@field follow moonbox.Entity|string|false|nil An entity, a type or a layer. Writing nil brings back the declared one.
local Camera = {}

---Shakes the picture, less and less. The camera itself stays where it is.
---@param pixels number
---@param ticks integer
function Camera:shake(pixels, ticks) end

---@class moonbox.Task
---@field done boolean Whether it has ended, or has been stopped.
local Task = {}

---Ends the task where it waits.
function Task:stop() end

---@class moonbox.Tile
---@field key string|integer Its character in a text map; in an editor's, its class or else its number.
---@field layer string?
---@field x number The top left of its cell.
---@field y number
---@field width number Of its cell.
---@field height number
---@field one_way boolean
---@field damage number?
---@field alive boolean Whether it is still in its cell.
---@field [string] any Its properties.

---@class moonbox.Contact
---@field x number
---@field y number
---@field nx number The normal, toward the receiver.
---@field ny number
---@field depth number 0 on a swept entry.
---@field time number From 0 to 1 within the tick.
---@field began boolean Whether the two were apart in the last tick.
---@field tag string? Of the receiver's shape.
---@field other_tag string?

---@class moonbox.PlayOptions
---@field pitch? number 2 is an octave higher, and half as long.
---@field volume? number The share of the sound's own volume.
---@field pan? number From -1 for left to 1 for right.

---@class moonbox.PathOptions
---@field around? string The layer or type that is in the way; "solid" unless given.
---@field radius? number The room to keep around the path.

---@class moonbox.GoOptions
---@field with? any It is handed to `on_enter`.
---@field transition? "fade"|"slide"|false
---@field ticks? integer Of the transition; 30 unless given.
---@field direction? "left"|"right"|"up"|"down" Of a slide; toward the edge that is nearest to the player unless given.

---@class moonbox.MusicOptions
---@field fade? number The ticks that the change takes.
---@field volume? number The share of the sound's own volume; 1 unless given.

---@class moonbox.BurstOptions
---@field count? integer
---@field direction? number In place of the declared one.
---@field color? moonbox.Color Tints them.
---@field vx? number The whole burst drifts so far in each tick.
---@field vy? number

---@class moonbox.DrawOptions
---@field color? moonbox.Color
---@field alpha? number
---@field z? number Above all entities unless given.
---@field align? "left"|"center"|"right"
---@field font? "normal"|"small"|string A built-in font, or a declared one.
---@field wrap? number The width at which text goes on in a new line.
---@field spacing? number More pixels between lines of text, before `scale`.
---@field blend? "normal"|"add"|"multiply"
---@field scale? number Of text and sprites.
---@field frame? integer
---@field angle? number Of a sprite.
---@field flip_x? boolean
---@field flip_y? boolean
---@field scale_x? number Of a sprite.
---@field scale_y? number
---@field width? number Of lines and outlines.
---@field fill? boolean
---@field space? "world"|"screen" The world's for an entity and the screen's for the game, unless given.
---@field clip? number[] { x, y, w, h }, outside which nothing is drawn.
---@field outline? moonbox.Color Around text.
---@field reveal? number How many letters of a text show.
