#nullable enable
using System;
using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>A box that throws a picture along its length.</summary>
    public struct DecalBox
    {
        public Vector3 Center, Direction, Up;
        /// <summary>Its width, height and depth.</summary>
        public Vector3 Size;
        /// <summary>Faces that turn away by more radians get nothing. 0 is a right angle.</summary>
        public float WidestAngle;
    }

    /// <summary>Questions about the objects on some layers of a scene, in the world.</summary>
    public readonly unsafe struct Search
    {
        private delegate int HitLister(MeshbladeHit* hits, nuint capacity, nuint* count);

        private readonly NativeScene scene;
        private readonly uint layers;

        internal Search(NativeScene scene, uint layers) => (this.scene, this.layers) = (scene, layers);

        private void Check(int status) => Call.Check(status, scene);

        /// <summary>The nearest point of any surface.</summary>
        public bool Nearest(Vector3 point, out Hit hit, float within = float.PositiveInfinity)
        {
            var found = Call.Sized<MeshbladeHit>();
            var numbers = stackalloc double[3] { point.X, point.Y, point.Z };
            Check(Native.meshblade_scene_nearest(scene.Id, layers, numbers, within, &found));
            hit = new Hit(found);
            return found.is_hit != 0;
        }

        /// <summary>By winding number, so open and overlapping art has an answer.</summary>
        public bool IsInside(Vector3 point)
        {
            uint isInside;
            var numbers = stackalloc double[3] { point.X, point.Y, point.Z };
            Check(Native.meshblade_scene_is_inside(scene.Id, layers, numbers, &isInside));
            return isInside != 0;
        }

        /// <summary>To the nearest surface, and negative inside.</summary>
        public double SignedDistance(Vector3 point)
        {
            double distance;
            var numbers = stackalloc double[3] { point.X, point.Y, point.Z };
            Check(Native.meshblade_scene_signed_distance(scene.Id, layers, numbers, &distance));
            return distance;
        }

        /// <summary>Where a capsule first touches on its way. For a ball, its ends are equal.</summary>
        public bool Sweep(Vector3 from, Vector3 to, float radius, Vector3 direction, float distance, out Hit hit)
        {
            var found = Call.Sized<MeshbladeHit>();
            var numbers = stackalloc double[10] { from.X, from.Y, from.Z, to.X, to.Y, to.Z, radius, direction.X, direction.Y, direction.Z };
            Check(Native.meshblade_scene_sweep(scene.Id, layers, numbers, numbers + 7, distance, &found));
            hit = new Hit(found);
            return found.is_hit != 0;
        }

        /// <summary>A hit for each triangle in a capsule.</summary>
        public Hit[] Overlapping(Vector3 from, Vector3 to, float radius) => Overlapping(new double[] { from.X, from.Y, from.Z, to.X, to.Y, to.Z, radius });

        /// <summary>A hit for each triangle in a box, which a matrix places.</summary>
        public Hit[] Overlapping(Vector3 min, Vector3 max, in Matrix4x4 toWorld)
        {
            var region = new double[22];
            fixed (double* first = region)
            {
                Call.Put(min, first);
                Call.Put(max, first + 3);
                Call.Put(toWorld, first + 6);
            }
            return Overlapping(region);
        }

        /// <summary>A hit for each triangle that is drawn within a loop of pixels, or within the box between two.</summary>
        public Hit[] Select(View view, Vector2[] pixels, bool visibleOnly = false)
        {
            var (id, mask, numbers) = (scene.Id, layers, Call.Numbers(pixels));
            return List((hits, capacity, count) =>
            {
                var camera = view.Native;
                fixed (double* first = numbers) return Native.meshblade_scene_select(id, mask, &camera, first, (nuint)pixels.Length, visibleOnly ? 1u : 0u, hits, capacity, count);
            });
        }

        /// <summary>The others whose surfaces cross or touch an object's.</summary>
        public ulong[] ObjectsTouching(ulong item)
        {
            nuint count;
            Check(Native.meshblade_scene_objects_touching(scene.Id, layers, item, null, 0, &count));
            var items = new ulong[count];
            fixed (ulong* first = items) Check(Native.meshblade_scene_objects_touching(scene.Id, layers, item, first, count, &count));
            return items;
        }

        /// <summary>An object's triangles under a decal box, in the object's own space and pose; or null if there are none.
        /// UV set 0 is the picture's, with v = 0 at the top.</summary>
        public NativeMesh? Decal(ulong item, in DecalBox decalBox)
        {
            ulong id;
            fixed (double* first = Call.Numbers(new[] { decalBox.Center, decalBox.Direction, decalBox.Up, decalBox.Size }))
                Check(Native.meshblade_scene_decal(scene.Id, item, first, decalBox.WidestAngle, &id));
            return id == 0 ? null : new NativeMesh(id);
        }

        private Hit[] Overlapping(double[] region)
        {
            var (id, mask) = (scene.Id, layers);
            return List((hits, capacity, count) =>
            {
                fixed (double* first = region) return Native.meshblade_scene_overlapping(id, mask, first, (nuint)region.Length, hits, capacity, count);
            });
        }

        private Hit[] List(HitLister list)
        {
            nuint count;
            Check(list(null, 0, &count));
            if (count == 0) return Array.Empty<Hit>();
            var found = new MeshbladeHit[count];
            found[0] = Call.Sized<MeshbladeHit>();
            fixed (MeshbladeHit* first = found) Check(list(first, count, &count));
            return Array.ConvertAll(found, hit => new Hit(hit));
        }
    }
}
