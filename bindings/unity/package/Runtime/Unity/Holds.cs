using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Shards that stand in structures. They are kinematic and outside the budget until they come loose.</summary>
    internal sealed class Holds
    {
        /// <summary>Each structure, with the shard in each of its places, or null.</summary>
        public readonly List<(Structure Structure, Tracked[] Shards)> Standing = new List<(Structure, Tracked[])>();
        private readonly Registry registry;

        public Holds(Registry registry) => this.registry = registry;

        /// <summary>Makes a structure of a shatter that was just committed. What no anchor holds falls at once.</summary>
        public void Raise(Cutter cutter, Predicate<Bounds> isAnchor)
        {
            var (structure, shards) = (new Structure(cutter), new Tracked[cutter.Summary.Pieces]);
            for (var k = 0; k < shards.Length; k++)
            {
                if (!registry.ByObject.TryGetValue(cutter.GetPiece(k).Object, out var shard) || !shard.Sliceable.IsPiece) continue;
                if (isAnchor((shards[k] = shard).Renderer.bounds)) structure.Anchor(k);
            }
            Add(structure, shards);
            Loosen(shards, structure.Damage(default, 1, 0), null);
        }

        public void Add(Structure structure, Tracked[] shards)
        {
            Standing.Add((structure, shards));
            foreach (var shard in shards)
                if (shard != null) Hold(shard);
        }

        public void Hold(Tracked piece)
        {
            piece.Sliceable.CancelInvoke();
            piece.Holder.GetComponent<Rigidbody>().isKinematic = true;
            registry.SetCounted(piece, false);
        }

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

        public GameObject[] Damage(Vector3 point, float radius, float amount)
        {
            var loose = new List<GameObject>();
            foreach (var (structure, shards) in Standing) Loosen(shards, structure.Damage(point.ToCore(), radius, amount), loose);
            return loose.ToArray();
        }

        /// <summary>For shards that a script destroyed, and structures with nothing left.</summary>
        public void DropWhatIsGone()
        {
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

        private void Loosen(Tracked[] shards, ShardGroup[] groups, List<GameObject> loose)
        {
            foreach (var group in groups)
                foreach (var place in group.Shards)
                {
                    var shard = shards[place];
                    shards[place] = null;
                    if (shard == null || shard.Object == 0 || shard.Holder == null) continue;
                    PiecePool.LetFall(shard.Holder.gameObject);
                    registry.SetCounted(shard, true);
                    loose?.Add(shard.Holder.gameObject);
                }
        }
    }
}
