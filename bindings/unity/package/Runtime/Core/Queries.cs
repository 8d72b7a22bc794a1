using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    public enum Side { Both, Front, Back }

    /// <summary>The depths that a projection gives to its near and far planes. Unity's is the first.</summary>
    public enum DepthRange { MinusOneToOne, ZeroToOne, OneToZero }

    /// <summary>A camera. Pixels count from the top-left corner.</summary>
    public readonly unsafe struct View
    {
        internal readonly MeshbladeCamera Native;

        /// <summary>Rays and swipes go as deep as <paramref name="reach"/>, or with 0 to the far plane.</summary>
        public View(in Matrix4x4 worldToCamera, in Matrix4x4 projection, Vector2 size, DepthRange depth = DepthRange.MinusOneToOne, float reach = 0)
        {
            var camera = Call.Sized<MeshbladeCamera>();
            Call.Put(worldToCamera, camera.view);
            Call.Put(projection, camera.projection);
            (camera.width, camera.height, camera.depth, camera.reach) = (size.X, size.Y, (uint)depth, reach);
            Native = camera;
        }

        /// <summary>The ray through a pixel, as thick as a circle of <paramref name="radius"/> pixels.</summary>
        public Query Ray(Vector2 pixel, float radius = 0)
        {
            var (camera, ray) = (Native, Call.Sized<MeshbladeRay>());
            Call.Check(Interop.Native.meshblade_camera_ray(&camera, pixel.X, pixel.Y, radius, &ray));
            return new Query { Native = ray };
        }
    }

    /// <summary>A ray, and what it may hit.</summary>
    public unsafe struct Query
    {
        internal MeshbladeRay Native;

        /// <summary>Distances count in multiples of the direction. A <paramref name="reach"/> of 0 has no end.</summary>
        public Query(Vector3 origin, Vector3 direction, float reach = 0, float radius = 0)
        {
            var ray = Call.Sized<MeshbladeRay>();
            Call.Put(origin, ray.origin);
            Call.Put(direction, ray.direction);
            (ray.max_t, ray.radius) = (reach, radius);
            Native = ray;
        }

        public Side Faces { get => (Side)Native.faces; set => Native.faces = (uint)value; }

        /// <summary>In a scene, it hits only objects on one of these layers. 0 is all.</summary>
        public uint Layers { get => Native.layers; set => Native.layers = value; }
    }

    /// <summary>Where a ray met a mesh.</summary>
    public readonly unsafe struct Hit
    {
        public readonly ulong Object;
        /// <summary>Its number in the source mesh, for a piece too. -1 on a cap.</summary>
        public readonly int Triangle;
        public readonly int Submesh;
        /// <summary>The part of a model.</summary>
        public readonly int Part;
        public readonly double Distance;
        /// <summary>For a sweep that starts in the surface, how deep.</summary>
        public readonly double Depth;
        public readonly Vector3 Point, Normal, FaceNormal;
        public readonly Vector2 Barycentric, Uv;

        internal Hit(MeshbladeHit hit)
        {
            (Object, Triangle, Submesh, Distance) = (hit.@object, hit.triangle, (int)hit.submesh, hit.t);
            (Part, Depth) = ((int)hit.part, hit.depth);
            (Point, Normal, FaceNormal) = (Call.Vector(hit.point), Call.Vector(hit.normal), Call.Vector(hit.face_normal));
            (Barycentric, Uv) = (new Vector2((float)hit.barycentric[0], (float)hit.barycentric[1]), new Vector2(hit.uv[0], hit.uv[1]));
        }
    }
}
