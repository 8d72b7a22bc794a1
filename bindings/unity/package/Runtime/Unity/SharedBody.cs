using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>The Rigidbody that carries something that is cut, which may carry other things too.</summary>
    internal struct SharedBody
    {
        /// <summary>It may be null.</summary>
        public readonly Rigidbody Body;
        public ParentBody Described;
        /// <summary>All else that it draws; or null, unless the body is above what is cut.</summary>
        private readonly List<Tracked> others;

        public SharedBody(Registry registry, Tracked cut, float pushSpeed)
        {
            (Body, others) = (cut.Sliceable.GetComponentInParent<Rigidbody>(), null);
            Described = new ParentBody { Density = Math.Max(cut.Sliceable.density, 0), PushSpeed = pushSpeed };
            if (Body == null) return;
            var point = cut.Holder.transform.position;
            (Described.Mass, Described.Center) = (Body.mass, point.ToCore());
            (Described.Linear, Described.Angular) = (Body.GetPointVelocity(point).ToCore(), Body.angularVelocity.ToCore());
            if (Body.gameObject == cut.Sliceable.gameObject) return;
            others = new List<Tracked>();
            foreach (var renderer in Body.GetComponentsInChildren<Renderer>())
            {
                if (!Sight.DrawsAMesh(renderer) || renderer.transform.IsChildOf(cut.Sliceable.transform) || renderer.GetComponentInParent<Rigidbody>() != Body) continue;
                if (registry.Track(renderer) is var other && other.IsDrawn && other.Current != null) others.Add(other);
            }
        }

        public readonly bool IsMoving => Body != null && !Body.isKinematic;

        /// <summary>This comes before the commit, which may take the others out of the scene too.</summary>
        public void MeasureOthers(Registry registry)
        {
            for (var k = 0; k < others?.Count; k++) Described.OtherVolume += VolumeOf(registry, others[k]);
        }

        /// <summary>Takes the pieces' mass off. A body that is left with nothing to draw no longer moves or collides.</summary>
        public readonly void Lose(float mass, bool keepsStump)
        {
            if (Body == null || (others == null && !keepsStump)) return;
            Body.mass = Math.Max(Body.mass - mass, 1e-6f);
            if (!keepsStump && others.TrueForAll(IsReplaced)) (Body.isKinematic, Body.detectCollisions) = (true, false);
        }

        /// <summary>What the same cut has replaced is still drawn until its listeners have run. A character that kept its
        /// body has only passed its object on.</summary>
        private static bool IsReplaced(Tracked other) => (other.PartOf ?? other) is { Object: 0, Origin: not null } cut && cut.Sliceable?.body == null;

        /// <summary>A mesh that the scene does not have counts as its bounds.</summary>
        private static float VolumeOf(Registry registry, Tracked other)
        {
            if (other.Current.isReadable) registry.Follow(other, null);
            var size = other.Renderer.bounds.size;
            return other.Object == 0 ? size.x * size.y * size.z : (float)Math.Abs(registry.SolidOf(other).Volume);
        }
    }
}
