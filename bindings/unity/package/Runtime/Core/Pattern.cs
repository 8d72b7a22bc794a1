using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>How something breaks. As a shape, its cells are drawn for whatever it shatters.</summary>
    public struct Pattern
    {
        private int count;
        private uint seed;
        private Vector3 point, normal, grain;
        private float radius, stretch;

        /// <summary>Shards of like size.</summary>
        public static Pattern Even(int count) => new Pattern { count = count };

        /// <summary>Small shards within a radius of a blow, and large ones beyond.</summary>
        public static Pattern Impact(int count, Vector3 point, float radius) => new Pattern { count = count, point = point, radius = radius };

        /// <summary>Rays and rings about a blow, as in glass whose face has this normal.</summary>
        public static Pattern Radial(int count, Vector3 point, Vector3 normal, float radius) => new Pattern { count = count, point = point, normal = normal, radius = radius };

        /// <summary>The same with splinters, which are <paramref name="stretch"/> times as long along a direction.</summary>
        public readonly Pattern AlongGrain(Vector3 direction, float stretch)
        {
            var changed = this;
            (changed.grain, changed.stretch) = (direction, stretch);
            return changed;
        }

        /// <summary>The same with other random numbers.</summary>
        public readonly Pattern Seed(uint seed)
        {
            var changed = this;
            changed.seed = seed;
            return changed;
        }

        public static implicit operator Shape(Pattern p) => Shape.Of(Native.MESHBLADE_CELLS, new double[]
        {
            p.count, p.seed, p.point.X, p.point.Y, p.point.Z, p.radius, p.normal.X, p.normal.Y, p.normal.Z, p.grain.X, p.grain.Y, p.grain.Z, p.stretch,
        });
    }
}
