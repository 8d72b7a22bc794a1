using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Meshblade
{
    /// <summary>Shards that came loose together. They are the children of one object, whose Rigidbody moves them all.</summary>
    internal sealed class Groups
    {
        /// <summary>Each group's body, and how many children it had when it was last weighed.</summary>
        private readonly List<(Rigidbody Body, int Children)> falling = new List<(Rigidbody, int)>();
        private readonly Registry registry;

        public Groups(Registry registry) => this.registry = registry;

        /// <summary>The shards have convex colliders, and no bodies. The group's origin is their centre of mass.</summary>
        public Rigidbody Unite(List<Tracked> shards)
        {
            var (group, mass, moment) = (new GameObject(shards[0].Holder.name + " shards"), 0f, Vector3.zero);
            foreach (var shard in shards)
            {
                var share = registry.MassOf(shard);
                (mass, moment) = (mass + share, moment + shard.Frame.position * share);
            }
            SceneManager.MoveGameObjectToScene(group, shards[0].Holder.gameObject.scene);
            (group.layer, group.transform.position) = (shards[0].Holder.gameObject.layer, mass > 0 ? moment * (1 / mass) : shards[0].Frame.position);
            foreach (var shard in shards) shard.Frame.SetParent(group.transform, true);
            var body = group.AddComponent<Rigidbody>();
            Bodies.SetMass(body, mass);
            falling.Add((body, shards.Count));
            return body;
        }

        /// <summary>The number of the group that a piece is in, or -1.</summary>
        public int IndexOf(Tracked piece) => falling.FindIndex(group => group.Body != null && group.Body.transform == piece.Frame.parent);

        /// <summary>A group loses the mass of shards that have left it, and goes with the last.</summary>
        public void DropWhatIsGone()
        {
            for (var k = falling.Count - 1; k >= 0; k--)
            {
                var (body, children) = falling[k];
                if (body == null) falling.RemoveAt(k);
                else if (body.transform.childCount == children) continue;
                else if (Weigh(body)) falling[k] = (body, body.transform.childCount);
                else
                {
                    Lifetime.End(body.gameObject);
                    falling.RemoveAt(k);
                }
            }
        }

        /// <summary>False if it has no shard left.</summary>
        private bool Weigh(Rigidbody body)
        {
            var (mass, hasShards) = (0f, false);
            for (var k = 0; k < body.transform.childCount; k++)
                if (body.transform.GetChild(k).TryGetComponent(out Sliceable shard) && shard.IsPiece)
                    (mass, hasShards) = (mass + registry.MassOf(shard.Join()), true);
            Bodies.SetMass(body, mass);
            return hasShards;
        }
    }
}
