using System;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>The Rigidbody that carries something that is cut, which may carry other things too.</summary>
    internal readonly struct SharedBody
    {
        /// <summary>It may be null.</summary>
        public readonly Rigidbody Body;
        public readonly ParentBody Described;
        private readonly bool isAbove;

        public SharedBody(Registry registry, Tracked cut, float pushSpeed)
        {
            Body = cut.Sliceable.GetComponentInParent<Rigidbody>();
            (Described, isAbove) = (new ParentBody { Density = Math.Max(cut.Sliceable.density, 0), PushSpeed = pushSpeed }, Body != null && Body.gameObject != cut.Sliceable.gameObject);
            if (Body == null) return;
            var point = cut.Holder.transform.position;
            (Described.Mass, Described.Center) = (Body.mass, point.ToCore());
            (Described.Linear, Described.Angular) = (Body.GetPointVelocity(point).ToCore(), Body.angularVelocity.ToCore());
            if (!isAbove) return;
            foreach (var renderer in Body.GetComponentsInChildren<Renderer>())
                if (Sight.DrawsAMesh(renderer) && !renderer.transform.IsChildOf(cut.Sliceable.transform) && renderer.GetComponentInParent<Rigidbody>() == Body)
                    Described.OtherVolume += VolumeOf(registry, registry.Track(renderer));
        }

        public bool IsMoving => Body != null && !Body.isKinematic;

        /// <summary>Takes the pieces' mass off. A body that is left with nothing to draw no longer moves or collides.</summary>
        public void Lose(float mass, bool keepsStump)
        {
            if (Body == null || !(isAbove || keepsStump)) return;
            Body.mass = Math.Max(Body.mass - mass, 1e-6f);
            if (!keepsStump && Described.OtherVolume == 0) (Body.isKinematic, Body.detectCollisions) = (true, false);
        }

        /// <summary>A mesh that the scene does not have counts as its bounds.</summary>
        private static float VolumeOf(Registry registry, Tracked other)
        {
            // What the same cut has replaced already is drawn until its listeners have run.
            var wasCut = (other.PartOf ?? other) is { Object: 0, Origin: not null };
            if (wasCut || !other.IsDrawn || other.Current == null) return 0;
            if (other.Current.isReadable) registry.Follow(other, null);
            var size = other.Renderer.bounds.size;
            return other.Object == 0 ? size.x * size.y * size.z : (float)Math.Abs(registry.SolidOf(other).Volume);
        }
    }
}
