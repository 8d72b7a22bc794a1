using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Shards that stand in structures. They have no bodies, and are outside the budget, until they come loose.</summary>
    internal sealed class Holds
    {
        /// <summary>Each structure, with the shard in each of its places, or null.</summary>
        public readonly List<(Structure Structure, Tracked[] Shards)> Standing = new List<(Structure, Tracked[])>();
        public readonly Groups Groups;
        private readonly Registry registry;

        public Holds(Registry registry) => (this.registry, Groups) = (registry, new Groups(registry));

        /// <summary>Makes a structure of a shatter that was just committed. What no anchor holds falls at once.</summary>
        public void Raise(Cutter cutter, Predicate<Bounds> isAnchor)
        {
            var (structure, shards) = (new Structure(cutter), new Tracked[cutter.Summary.Pieces]);
            for (var k = 0; k < shards.Length; k++)
                if (registry.ByObject.TryGetValue(cutter.GetPiece(k).Object, out var shard) && shard.Sliceable.IsPiece) shards[k] = shard;
            Add(structure, shards);
            try
            {
                for (var k = 0; k < shards.Length; k++)
                    if (shards[k] != null && isAnchor(shards[k].Renderer.bounds)) structure.Anchor(k);
            }
            // If the script throws, no shard is left in the air.
            finally { Loosen(shards, structure.Damage(default, 1, 0), null); }
        }

        public void Add(Structure structure, Tracked[] shards)
        {
            Standing.Add((structure, shards));
            foreach (var shard in shards)
                if (shard != null) Hold(shard);
        }

        public void Hold(Tracked piece) => registry.SetCounted(piece, false);

        public bool IsHeld(Tracked piece) => Standing.Exists(standing => Array.IndexOf(standing.Shards, piece) >= 0);

        /// <summary>Gives a shard's place to one of its pieces; or with none, lets fall all that it held.</summary>
        public void Succeed(Tracked shard, Tracked heir)
        {
            foreach (var (structure, shards) in Standing)
            {
                var place = Array.IndexOf(shards, shard);
                if (place < 0) continue;
                if ((shards[place] = heir) != null) Hold(heir);
                else Loosen(shards, structure.Remove(place), null);
            }
        }

        public Rigidbody[] Damage(Vector3 point, float radius, float amount)
        {
            var bodies = new List<Rigidbody>();
            foreach (var (structure, shards) in Standing) Loosen(shards, structure.Damage(point.ToCore(), radius, amount), bodies);
            return bodies.ToArray();
        }

        /// <summary>For shards that were cut apart or destroyed, and structures with nothing left.</summary>
        public void DropWhatIsGone()
        {
            Groups.DropWhatIsGone();
            for (var k = Standing.Count - 1; k >= 0; k--)
            {
                var (structure, shards) = Standing[k];
                for (var place = 0; place < shards.Length; place++)
                    if (shards[place]?.Object == 0) Succeed(shards[place], null);
                if (Array.Exists(shards, shard => shard != null)) continue;
                structure.Dispose();
                Standing.RemoveAt(k);
            }
        }

        private void Loosen(Tracked[] shards, ShardGroup[] groups, List<Rigidbody> bodies)
        {
            foreach (var group in groups)
            {
                var loose = new List<Tracked>();
                foreach (var place in group.Shards)
                {
                    if (shards[place] is Tracked shard && shard.Object != 0 && shard.Holder != null && shard.Sliceable != null) loose.Add(shard);
                    shards[place] = null;
                }
                if (loose.Count == 0) continue;
                loose.ForEach(Release);
                var body = loose.Count == 1 ? GiveBody(loose[0]) : Groups.Unite(loose);
                bodies?.Add(body);
            }
        }

        private void Release(Tracked shard)
        {
            PiecePool.CollideByHulls(shard.Sliceable);
            shard.Sliceable.StartLifetime();
            registry.SetCounted(shard, true);
        }

        private Rigidbody GiveBody(Tracked shard)
        {
            // A script may have given it one.
            if (!shard.Holder.TryGetComponent(out Rigidbody body)) body = shard.Holder.gameObject.AddComponent<Rigidbody>();
            body.isKinematic = false;
            var solid = registry.SolidOf(shard);
            Bodies.SpreadMass(body, Bodies.MassOf(solid, shard.Sliceable.density), solid);
            return body;
        }
    }
}
