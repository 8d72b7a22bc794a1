using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>The faces that two shards share, in the shape's space.</summary>
    public readonly unsafe struct Bond
    {
        /// <summary>Their places among the cutter's pieces.</summary>
        public readonly int First, Second;
        public readonly double Area;
        /// <summary>The normal leads from the first to the second.</summary>
        public readonly Vector3 Centroid, Normal;

        internal Bond(MeshbladeBond bond) => (First, Second, Area, Centroid, Normal) = ((int)bond.pieces[0], (int)bond.pieces[1], bond.area, Call.Vector(bond.centroid), Call.Vector(bond.normal));
    }

    /// <summary>Shards that have come loose together.</summary>
    public readonly struct ShardGroup
    {
        public readonly int[] Shards;
        public readonly MassProperties Mass;

        internal ShardGroup(int[] shards, in MassProperties mass) => (Shards, Mass) = (shards, mass);
    }

    /// <summary>Shards that hold to one another until their bonds break. Each is named by its place among the cutter's pieces.</summary>
    public sealed unsafe class Structure : Handle
    {
        /// <summary>From a cutter's last shatter, once it is committed.</summary>
        public Structure(Cutter cutter) : base(Create(cutter)) { }

        internal Structure(ulong id) : base(id) { }

        private static ulong Create(Cutter cutter)
        {
            ulong id;
            Call.Check(Native.meshblade_structure_create(cutter.Id, &id), cutter);
            return id;
        }

        /// <summary>Pins a shard, so that it never comes loose and holds up all that is bonded to it.</summary>
        public void Anchor(int shard) => Check(Native.meshblade_structure_anchor(Id, (nuint)shard));

        /// <summary>Bonds take an amount at a point, and less to nothing at the radius; they break at 1. It returns the
        /// groups that no anchor holds any more, which leave the structure.</summary>
        public ShardGroup[] Damage(Vector3 point, float radius, float amount = 1)
        {
            nuint count;
            var numbers = stackalloc double[3] { point.X, point.Y, point.Z };
            Check(Native.meshblade_structure_damage(Id, numbers, radius, amount, &count));
            return Loosened(count);
        }

        /// <summary>Takes a shard out, an anchor too, and returns the groups that it alone held.</summary>
        public ShardGroup[] Remove(int shard)
        {
            nuint count;
            Check(Native.meshblade_structure_remove(Id, (nuint)shard, &count));
            return Loosened(count);
        }

        private ShardGroup[] Loosened(nuint groupCount)
        {
            var groups = new ShardGroup[groupCount];
            for (nuint k = 0; k < groupCount; k++)
            {
                nuint count;
                MeshbladeMass mass;
                Check(Native.meshblade_structure_group(Id, k, null, 0, &count, &mass));
                var shards = new nuint[count];
                fixed (nuint* first = shards) Check(Native.meshblade_structure_group(Id, k, first, count, &count, null));
                groups[k] = new ShardGroup(System.Array.ConvertAll(shards, shard => (int)shard), new MassProperties(mass));
            }
            return groups;
        }
    }
}
